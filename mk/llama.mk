# Tests against a real model server: conda-forge's CPU build of llama.cpp, serving SmolLM2-135M-Instruct.

LLAMA_SERVER := .llama/env/bin/llama-server
LLAMA_MODEL := .llama/smollm2.gguf

.PHONY: test-llama
test-llama: $(INSTALLED) $(LLAMA_SERVER) $(LLAMA_MODEL)  ## Run the tests that need a llama.cpp server
	$(BIN)/python scripts/with_llama.py $(LLAMA_SERVER) $(LLAMA_MODEL) $(BIN)/pytest -m llama

$(LLAMA_SERVER):
	@command -v micromamba >/dev/null || { \
		echo "make test-llama installs llama.cpp with micromamba, which is not on PATH. Install micromamba first." >&2; \
		exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/.llama/env" -c conda-forge "llama.cpp=*=cpu*"

$(LLAMA_MODEL): scripts/write_gguf.py | $(INSTALLED)
	$(BIN)/python scripts/write_gguf.py $@
