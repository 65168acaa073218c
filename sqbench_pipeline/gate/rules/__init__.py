"""The rules that the gate, the asset checks and strict comparison share. Each gives its faults."""
