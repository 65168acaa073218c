# Every task ran once and the results agree with themselves. No task has to pass.
format_version: 1
name: demo-integrity-v1
task_set: demo
min_success_rate: 0.0
require_complete_billing: false
require_tool_attempts: false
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
