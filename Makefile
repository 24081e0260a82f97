PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo test lint compare peers assets wheel-check

$(READY): setup.cfg pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/scenetext read data/samples/cafe.jpg --draw demo/cafe.png
	@echo "The words are drawn in demo/cafe.png"

test: $(READY)
	$(BIN)/pytest

# mypy and import-linter need the folders laid out as they are installed.
lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/pip install --quiet --no-deps --target build/site .
	MYPYPATH=build/site $(BIN)/mypy -p scenetext
	PYTHONPATH=build/site $(BIN)/lint-imports

compare: $(READY)
	$(BIN)/scenetext compare --datasets synthetic --methods swt,psenet,crnn,psenet+crnn --out report

# RapidOCR brings a plain OpenCV, which overwrites ours and lacks cv2.text.
peers: $(READY)
	$(BIN)/pip install --quiet --editable '.[rapidocr]'
	$(BIN)/pip install --quiet --force-reinstall --no-deps opencv-contrib-python-headless

assets:
	tools/fetch_assets.sh

wheel-check: $(READY)
	tools/check_wheel.sh $(BIN)/python
