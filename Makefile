# Shortcuts that also install what is missing. Plain CMake works too.

BUILD ?= build

.PHONY: all demo test sanitize lint bench clean

all:
	@scripts/setup.sh build
	@scripts/configure.sh $(BUILD)
	cmake --build $(BUILD) --target irwhy irwhyLibrary

# The example has a mistake, so exit status 1 is the right one.
demo: all
	@echo
	$(BUILD)/bin/irwhy examples/uninitialized-sum.ll -O1; test $$? -eq 1

test:
	@scripts/setup.sh build test
	@scripts/configure.sh $(BUILD) -DIRWHY_BUILD_TESTS=ON
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure

# A child's report goes to a file, since a test may expect that child to die. ASan also warns there
# of every run that switches between threads.
sanitize:
	rm -f build-sanitize/sanitizer-report.*
	scripts/setup.sh build test
	scripts/configure.sh build-sanitize -DIRWHY_SANITIZE=ON
	$(MAKE) test BUILD=build-sanitize
	! grep -hsv 'support makecontext/swapcontext' build-sanitize/sanitizer-report.* | grep .

lint:
	@scripts/setup.sh build test lint
	scripts/lint.sh

bench: all
	@scripts/setup.sh test
	python3 bench/bench.py --irwhy $(BUILD)/bin/irwhy

clean:
	cmake --build $(BUILD) --target clean
