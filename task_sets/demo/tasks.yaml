- id: order-code
  category: extraction
  prompt: "Reply with the order code alone. Note: parcel for order KX-0072 left dock 4 at 09:15."
  expected: KX-0072
  reference: {answer: KX-0072}

- id: carton-count
  category: arithmetic
  prompt: 仓库有 48 箱货，每箱 25 件，发走 310 件后还剩多少件？请以数字结尾。
  criteria: [{type: number, expected: "890"}]
  reference: {answer: 48 × 25 − 310 = 890}

- id: ticket-routing
  category: classification
  prompt: 客户留言：“同一笔订单被扣了两次款。”应转给哪个组？只回答选项字母。
  options: [物流组, 账务组, 技术组, 销售组]
  expected: B
  reference: {answer: B}

- id: iso-date
  category: formatting
  prompt: Write the day after 28 February 2028 as YYYY-MM-DD, and nothing else.
  criteria: [{type: regex, pattern: "^2028-02-29$"}]
  reference: {answer: 2028-02-29}

- id: meeting-slot
  layer: L2
  category: scheduling
  prompt: |-
    Ana is free 09:00-11:00 and 14:00-17:00. Bo is free 10:30-12:00 and 15:00-16:30.
    Find their earliest shared 60 minutes. Reply as JSON: {"start": "HH:MM", "end": "HH:MM"}.
  criteria: [{type: json, expected: {start: "15:00", end: "16:00"}}]
  reference: {answer: '{"start": "15:00", "end": "16:00"}'}

- id: delay-notice
  layer: L2
  category: writing
  prompt: 给客户写一句延期通知，须原样写明订单号 SO-4417 和新的发货日“周四”，不要提到赔偿。
  criteria: [{type: contains, expected: [SO-4417, 周四], none: [赔偿]}]
  reference: {answer: 很抱歉，您的订单 SO-4417 将延至周四发货。}

- id: cheapest-quote
  layer: L2
  category: comparison
  prompt: |-
    We need 200 units. Alder charges 4.10 a unit plus 60 for shipping. Birch charges 4.35 a unit
    and ships free. Cedar charges 3.90 a unit plus 115. End your reply with the lowest total.
  criteria: [{type: number, expected: "870"}]
  reference: {answer: Birch is cheapest at 870}

- id: stock-reconciliation
  layer: L2
  category: reconciliation
  prompt: |-
    账面库存：P1 40，P2 15，P3 8。实盘库存：P1 40，P2 12，P3 9。
    以 JSON 对象列出有差异的物料：键为物料号，值为实盘减账面的整数。
  criteria: [{type: json, expected: {P2: -3, P3: 1}}]
  reference: {answer: '{"P2": -3, "P3": 1}'}

- id: invoice-tax
  layer: L3
  industry: finance
  category: quantitative-audit
  prompt: 一张发票价税合计 14,125.00 元，税率 13%。税额是多少元？请以数字结尾。
  criteria: [{type: number, expected: "1625"}]
  reference: {answer: "税额为 1,625.00"}

- id: expense-approval
  layer: L3
  industry: finance
  category: policy
  prompt: |-
    Claims of up to 500 go to the manager, up to 5,000 to the director, and larger ones to the CFO.
    Claims for one trip are added up first. One trip has claims of 480, 3,900 and 700.
    Who approves? Reply with one word.
  expected: CFO
  reference: {answer: CFO}

- id: shaft-inspection
  layer: L3
  industry: industrial
  category: quality-control
  prompt: |-
    A shaft must measure 20.00 ± 0.05 mm. Readings: S1 20.03, S2 19.94, S3 20.05, S4 20.07.
    Reply as JSON, {"rejected": [...]}, with the IDs of the shafts out of tolerance.
  criteria: [{type: json, expected: {rejected: [S2, S4]}, unordered: true}]
  reference: {answer: '{"rejected": ["S2", "S4"]}'}

- id: work-order-number
  layer: L3
  industry: industrial
  category: records
  prompt: 工单号格式为“WO-两位产线号-四位流水号”，不足位补零。写出 3 号产线第 58 张工单的编号。
  criteria: [{type: regex, pattern: 'WO-03-0058(?!\d)'}]
  reference: {answer: WO-03-0058}

- id: clinic-triage
  layer: L3
  industry: healthcare
  category: procedure
  prompt: |-
    A fictional clinic's rule: send a visitor with a temperature of 38.0 °C or more to the fever
    desk, even with an appointment. Others go to their booked room, or else to reception.
    A visitor has an appointment and reads 38.2 °C. Where do they go? Reply with the letter.
  options: [Reception, Their booked room, The fever desk, Home]
  expected: C
  reference: {answer: C}

- id: permit-documents
  layer: L3
  industry: government
  category: casework
  prompt: |-
    青禾市（虚构）办理摊位许可须提交：身份证、健康证、场地证明、申请表。申请人已交身份证和申请表。
    只列出还缺的材料名称。
  criteria: [{type: contains, expected: [健康证, 场地证明], none: [身份证, 申请表]}]
  reference: {answer: 健康证、场地证明}
