"""Speed and accuracy measurements. `python -m benchmarks --help` lists the speed sections."""
