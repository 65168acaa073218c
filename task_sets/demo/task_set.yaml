format_version: 1
name: demo
version: "1"
description: Fourteen short fictional tasks that cover all six segments. They show the pipeline.
sources: [tasks.yaml]
policy: demo-integrity-v1
