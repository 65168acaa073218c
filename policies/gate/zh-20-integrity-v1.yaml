# Every task ran once and the results agree with themselves. No task has to pass.
format_version: 1
name: zh-20-integrity-v1
task_set: zh-20
min_success_rate: 0.0
require_complete_billing: false
require_tool_attempts: false
case_ids_sha256: "b8dcb5db82835747ea414ba0e4ac9c14574d8e64c136d089fc683a57e0143bd2"
