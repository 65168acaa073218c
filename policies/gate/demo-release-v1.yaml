# Every task must pass, with complete metering and tool evidence.
format_version: 1
name: demo-release-v1
task_set: demo
min_success_rate: 1.0
require_complete_billing: true
require_tool_attempts: true
case_ids:
  - "order-code"
  - "carton-count"
  - "ticket-routing"
  - "iso-date"
  - "meeting-slot"
  - "delay-notice"
  - "cheapest-quote"
  - "stock-reconciliation"
  - "invoice-tax"
  - "expense-approval"
  - "shaft-inspection"
  - "work-order-number"
  - "clinic-triage"
  - "permit-documents"
