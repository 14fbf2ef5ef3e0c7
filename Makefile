# Every target sets up what it needs, in .venv/ and ros2_ws/.
PYTHON ?= python3
VENV := $(CURDIR)/.venv
PIP := .venv/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt
# The workspace links to each Python file, so a folder with a new one needs a build too.
ROS_SOURCES := $(shell find curious_agent sim_bridge launch ros2_ws/src -type d -not -name '__*') \
	package.xml CMakeLists.txt $(wildcard ros2_ws/src/*/*.* ros2_ws/src/curious_msgs/*/*)

# ROS 2 is the sourced one if there is one, else community wheels where they exist, else absent.
ifdef ROS_DISTRO
  VENV_FLAGS := --system-site-packages
  ROS := .venv/.colcon
else ifeq ($(shell uname -sm),Linux x86_64)
  ROS := .venv/.ros-wheels
  ROS_ENV := AMENT_PREFIX_PATH="$(VENV)" CMAKE_PREFIX_PATH="$(VENV)"
  ROS_PATHS := --base-paths src .. missing/tf2_msgs missing/control_msgs
endif

.PHONY: run setup ros lint test test-slow test-install bench docs demo-policy lock

run: setup
	.venv/bin/curious-agent train hook

# Training needs no ROS, so it goes ahead even if ROS cannot be set up.
setup: .venv/.library
	@$(MAKE) --no-print-directory --silent ros || echo "Going on without ROS 2."

ifdef ROS
SOURCED := . ros2_ws/install/setup.sh &&
ros: ros2_ws/install/.built
else
ros:
	@echo "There are no ROS 2 wheels for this machine. For the ROS graph, source ROS 2 Jazzy."
endif

lint: .venv/.tools
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

# The ROS tests have the machine to themselves, since a robot stops when it is kept waiting.
test: lint ros
	$(SOURCED) .venv/bin/pytest --numprocesses 2 --ignore tests/ros
	$(SOURCED) .venv/bin/pytest tests/ros

test-slow: .venv/.tools ros
	$(SOURCED) .venv/bin/pytest -m slow

test-install:
	PYTHON=$(PYTHON) tests/install.sh

# Results are kept for each commit, so a stopped benchmark goes on where it was.
bench: .venv/.tools .venv/.peers ros
	$(PIP) opencv-python-headless==5.1.0.95  # For the Atari wrappers of Stable-Baselines3.
	$(SOURCED) .venv/bin/python -m benchmarks.targets $(PARTS) \
		--folder runs/bench-$$(git describe --always --dirty)

docs: .venv/.library
	.venv/bin/python docs/settings.py

lock: .venv/.tools ros
	{ echo "# The versions that make installs, and that the tests ran on. From: make lock"; \
		.venv/bin/pip freeze --local --exclude-editable | sed 's/+cpu$$//'; } > constraints.txt

demo-policy: .venv/.library
	run=$$(mktemp -d) && .venv/bin/curious-agent train hook --seed 0 --target 0.97 --out $$run \
		&& cp $$run/policy.safetensors curious_agent/app/show/demo.safetensors && rm -r $$run
	.venv/bin/curious-agent demo --episodes 3 --video docs/figures/hook.gif

.venv/.library: pyproject.toml constraints.txt
	@echo "Installing the library into .venv/"
	$(PYTHON) -m venv $(VENV_FLAGS) .venv
	$(PIP) --editable '.[onnx,ray,record,tensorboard,video,view]'
	@touch $@

.venv/.tools: .venv/.library
	$(PIP) --editable '.[atari,dev,maze]'
	@touch $@

.venv/.peers: .venv/.library benchmarks/peers.txt
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet --disable-pip-version-check --requirement benchmarks/peers.txt
	@touch $@

.venv/.colcon: .venv/.library
	$(PIP) colcon-common-extensions
	@touch $@

.venv/.ros-wheels: .venv/.library ros2_ws/wheels.txt
	@echo "Installing the ROS 2 wheels"
	$(PIP) --requirement ros2_ws/wheels.txt
	.venv/bin/python ros2_ws/mend_wheels.py
	@touch $@

ros2_ws/install/.built: $(ROS) $(ROS_SOURCES)
	@echo "Building the ROS 2 packages"
	cd ros2_ws && $(ROS_ENV) PATH="$(VENV)/bin:$$PATH" ../.venv/bin/python -m colcon build $(ROS_PATHS) \
		--cmake-args --no-warn-unused-cli -DPython3_EXECUTABLE="$(VENV)/bin/python"
	@touch $@
