import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import curious_agent
from curious_agent.app.report.groups import Record, by_world, find_runs, on_common_steps
from curious_agent.app.report.page import _summary, report
from curious_agent.runs.folder import RunFolder
from tests.browser import needs_chromium, opened
from tests.processes import SMALL, run

NASTY = "<script>document.title=1<&$\\frac{$"


def record(rows=(), scene=b"", **settings):
    rows = [{"steps": steps, "seconds": steps / 10, "success": {"a": a}} for steps, a in rows]
    return Record(Path(), {"world": "hook", "agent": "default"} | settings, scene, rows)


def test_runs_are_grouped_by_the_fewest_settings_that_tell_them_apart():
    records = [record(seed=0, width=1), record(seed=1, width=1, device="cpu"), record(width=2)]
    records += [record(agent="her", width=1, networks="all"), record(scene=b"another")]
    first, second = ({k: len(v) for k, v in each.items()} for each in by_world(records))
    assert first == {
        "agent = default, width = 1": 2,
        "agent = default, width = 2": 1,
        "agent = her, width = 1": 1,
    }
    assert second == {"default": 1}


def test_runs_of_unequal_length_by_hand():
    records = [record([(10, 0.1), (20, 0.9)]), record([(10, 0.2), (30, 0.3)]), record([(15, 0.5)])]
    rates = [[(r["steps"], r["success"]["a"]) for r in rows] for rows in on_common_steps(records)]
    assert rates[:2] == [[(15, 0.1), (20, 0.9), (30, 0.9)], [(15, 0.2), (20, 0.2), (30, 0.3)]]
    assert _summary(records) == ["0.50 (0.30 to 0.90)", "20 (15 to 30)", "2 (2 to 3)"]


def test_throughput_is_between_two_lines(tmp_path, unbroken):
    shutil.copy(unbroken / "config.yaml", tmp_path)
    rows = [{"format": 1, "steps": 100, "seconds": 4}, {"format": 1, "steps": 300, "seconds": 6}]
    RunFolder(tmp_path).write_metrics(rows)
    assert [row["speed"] for row in find_runs([tmp_path])[0].rows] == [25, 100]


def test_a_run_in_progress_can_be_reported_from_its_start(tmp_path):
    pages = []

    def watch(status):
        if status.steps in (200, 1000):
            report([tmp_path], tmp_path / "page.html")
            pages.append((tmp_path / "page.html").read_text())

    curious_agent.train("hook", config=SMALL, out=tmp_path, steps=1200, watch=watch)
    assert "not yet" in pages[0] and [page.count("<img") for page in pages] == [0, 3]


@needs_chromium
def test_the_page_is_whole_in_a_browser_and_names_stay_text(tmp_path, unbroken):
    shutil.copytree(unbroken, tmp_path / NASTY)
    config = shutil.copytree(unbroken, tmp_path / "other") / "config.yaml"
    config.write_text(config.read_text().replace("agent: default", f"agent: {json.dumps(NASTY)}"))
    with (tmp_path / "other/metrics.jsonl").open("a") as file:
        file.write('{"format": 1, "steps": 70')  # A line that is being written.
    game = {"worlds": 2, "ppo": {"steps": 32, "epochs": 1}, "metrics_every": 64}
    curious_agent.explore("CartPole-v1", config=game, out=tmp_path / "game", steps=128)
    result = run("report", tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    with opened((tmp_path / "report.html").as_uri()) as page:
        expect(page.locator("h2")).to_have_text(["hook", "CartPole-v1"])
        expect(page.locator("h3")).to_have_text(["agent = default", f"agent = {NASTY}", "bayesian"])
        assert page.title() == "curious-agent report" and not page.locator("script").count()
        widths = page.eval_on_selector_all("img", "all => all.map(each => each.naturalWidth)")
        assert len(widths) == 7 and min(widths) > 300
        for title in (
            "Selection odds",
            "Task graph",
            "goals missed",
            "the mean bonus",
            "Throughput",
        ):
            expect(page.get_by_alt_text(title).first).to_be_visible()
        page.get_by_text("Config of").first.click()
        expect(page.get_by_role("row", name="learner.width 32")).to_be_visible()


def test_a_damaged_line_is_named(tmp_path, unbroken):
    shutil.copy(unbroken / "config.yaml", tmp_path)
    (tmp_path / "metrics.jsonl").write_text("{oops\n")
    with pytest.raises(curious_agent.CuriousError, match=r"metrics\.jsonl is damaged"):
        report([tmp_path], tmp_path / "page.html")


def test_the_curves_do_without_the_policy(tmp_path, unbroken):
    for name in ("config.yaml", "metrics.jsonl"):
        shutil.copy(unbroken / name, tmp_path)
    report([tmp_path], tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert page.count("<img") == 2 and "cannot be shown: no trained policy" in page
