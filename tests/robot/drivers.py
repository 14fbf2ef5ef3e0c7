from curious_agent.files import yaml_text
from curious_agent.robot.driver import Driver, read_driver
from curious_agent.runs.config import merged


def driver(shipped="cartesian-controllers", **changes):
    return Driver.checked(merged(read_driver(shipped).model_dump(exclude_none=True), changes))


def driver_file(folder, shipped="cartesian-controllers", **changes):
    path = folder / "driver.yaml"
    path.write_text(
        yaml_text(driver(shipped, **changes).model_dump(mode="json", exclude_none=True))
    )
    return path
