"""The release gate: rules over a report and a policy. It only reads."""
