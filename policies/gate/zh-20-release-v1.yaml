# Every task must pass, with complete metering and tool evidence.
format_version: 1
name: zh-20-release-v1
task_set: zh-20
min_success_rate: 1.0
require_complete_billing: true
require_tool_attempts: true
case_ids_sha256: "b8dcb5db82835747ea414ba0e4ac9c14574d8e64c136d089fc683a57e0143bd2"
