# Every task must pass, with complete metering and tool evidence.
format_version: 1
name: demo-release-v1
task_set: demo
min_success_rate: 1.0
require_complete_billing: true
require_tool_attempts: true
