"""Speed and cost on one machine, beside other job engines. `make bench` runs it."""
