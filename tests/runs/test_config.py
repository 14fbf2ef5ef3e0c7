import pytest

from curious_agent import CuriousError
from curious_agent.runs.config import Config, flattened, resolve, resumed
from curious_agent.runs.config_file import config_text, read_assignment, read_config
from curious_agent.runs.explore_config import ExploreConfig
from docs.settings import up_to_date
from tests.processes import ROOT

CLEAN = "seed: 3\nlearner:\n  learning_rate: 0.0005\nreplay:\n  capacity: 100000\n"


def load(tmp_path, content):
    path = tmp_path / "config.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return resolve(read_config(path, Config))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("0.0005", "5e-4").replace("100000", "1e5"),
        CLEAN.replace("100000", "100_000").replace("3", "'3'"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"---\n# né\n{CLEAN}selector:\n  # window: 5\n",
    ],
)
def test_a_file_is_read_as_it_was_meant(tmp_path, content):
    config = load(tmp_path, content)
    assert (config.seed, config.learner.learning_rate, config.replay.capacity) == (3, 5e-4, 100_000)
    assert config.learner.width == Config().learner.width


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("learner:\n  widht: 3", "learner: unknown key 'widht'; did you mean 'width'"),
        ("sead:", "unknown key 'sead'; did you mean 'seed'"),
        ("agent: orakle", "did you mean 'oracle'"),
        ("learner: {discount: 1}", "learner.discount: input should be less than 1, got 1"),
        ("learner: {discount: .nan}", "learner.discount: input should be a finite number"),
        ("worlds: 2.5", "worlds: input should be a valid integer"),
        ("worlds: true", "worlds cannot be true or false"),
        ("learner: 3", "learner: expected a group of settings"),
        ("seed: 1\nseed: 2", "line 2: not valid YAML: found duplicate key"),
        ("learner:\n\twidth: 3", "line 2: not valid YAML"),
        ("- seed", "must hold settings"),
        ("format: 2", "has format 2"),
        ("seed: !!python/name:os.getpid", "not valid YAML"),
        (b"\xff\x00\x80", "not valid YAML"),
        ("#" * 200_000, "too large"),
    ],
    ids=range(15),
)
def test_a_mistake_is_named_on_one_line(tmp_path, content, message):
    with pytest.raises(CuriousError, match=message) as error:
        load(tmp_path, content)
    assert "\n" not in str(error.value)


def test_a_runs_own_config_reads_back_the_same(tmp_path):
    config = resolve(read_assignment("learner.learning_rate=1e-5") | {"stop": {"seconds": 5}})
    assert config.learner.learning_rate == 1e-5
    assert load(tmp_path, config_text(config)) == config


def test_any_limit_replaces_all_the_default_ones():
    assert resolve({}).stop.target == 0.9
    assert resolve({"stop": {"seconds": 5}}).stop.model_dump(exclude_none=True) == {"seconds": 5}


def test_a_resumed_run_may_change_only_when_it_stops():
    stored = resolve({"seed": 4, "stop": {"steps": 10}})
    assert resumed(stored, {"seed": 4}) == stored
    assert resumed(stored, {"stop": {"target": 0.5}}) == resolve(
        {"seed": 4, "stop": {"target": 0.5}}
    )
    with pytest.raises(CuriousError, match="has seed = 4, and cannot resume with 5"):
        resumed(stored, {"seed": 5})


@pytest.mark.parametrize(
    ("page", "defaults"),
    [
        ("settings", Config().model_dump()),
        ("explore", ExploreConfig(world="any").model_dump(exclude={"world"})),
    ],
)
def test_the_manual_lists_every_setting_with_its_default(page, defaults):
    assert (ROOT / f"docs/{page}.md").read_text() == up_to_date(f"{page}.md"), "run `make docs`"
    manual = (ROOT / f"docs/{page}.md").read_text().partition("| Setting |")[2]
    rows = [line.split("|") for line in manual.splitlines() if line.startswith("| `")]
    listed = {}
    for _, name, default, *_ in rows:
        listed |= flattened(read_assignment(f"{name.strip(' `')}={default.strip(' `')}"))
    assert listed == flattened(defaults)
