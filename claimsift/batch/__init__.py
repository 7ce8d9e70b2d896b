"""Long runs: the output file, resuming, rechecking and many machines. It builds on `agent` and `report`."""
