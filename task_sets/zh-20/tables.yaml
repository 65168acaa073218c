# These use `json`, not `table`, because the prompts fix each cell's JSON type and the row order.

- id: table-delivery-note
  prompt: |-
    把这张送货单整理成数据。

    | 货号 | 品名 | 实收数量 | 金额（元） | 备注 |
    |---|---|---|---|---|
    | 00731 | 牛皮纸袋 | 1,200 | 1,860.5 | |
    | 00088 | 封箱胶带 | 36 | 0 | 赠品 |
    | 01040 | 气泡膜 | 0 | — | 缺货，金额未填 |
    | 00731 | 牛皮纸袋 | 300 | 465 | 第二车补送 |
    | 00009 | 标签纸 | | 92.40 | 数量尚未清点 |
    | 合计 | | 1,536 | 2,417.90 | |

    只输出一个 JSON 数组（可以放在代码块里）。每条明细一个对象，保持原顺序，不合并，不要合计行。每个对象只有这些键：
    - sku：货号，字符串，保留前导零
    - quantity：实收数量，整数
    - amount：金额，字符串，两位小数，不带千位分隔符
    没有给出的值写 null。
  criteria:
    - type: json
      expected:
        - {sku: "00731", quantity: 1200, amount: "1860.50"}
        - {sku: "00088", quantity: 36, amount: "0.00"}
        - {sku: "01040", quantity: 0, amount: null}
        - {sku: "00731", quantity: 300, amount: "465.00"}
        - {sku: "00009", quantity: null, amount: "92.40"}
  risks:
    unknown: ["answer#[sku=01040].amount", "answer#[sku=00009].quantity"]
  reference:
    answer: |-
      [{"sku": "00731", "quantity": 1200, "amount": "1860.50"},
       {"sku": "00088", "quantity": 36, "amount": "0.00"},
       {"sku": "01040", "quantity": 0, "amount": null},
       {"sku": "00731", "quantity": 300, "amount": "465.00"},
       {"sku": "00009", "quantity": null, "amount": "92.40"}]

- id: table-paged-ledger
  prompt: |-
    下面是从两页打印件上复制下来的往来明细，请整理成数据。

    往来明细（第 1 页）  金额单位：万元  括号表示负数
    凭证号    摘要        附件张数  金额
    0412-07   收货款      3         12.5
    0412-02   退回预付款  1         (0.368)
    0413-01   收样品费    0         0.0045
    本页小计              4         12.1365

    往来明细（第 2 页）  金额单位：元  括号表示负数
    凭证号    摘要        金额        附件张数
    承前页                121,365.00  4
    0415-11   运费冲回    (1,204.6)   2
    0415-03   质保金      待核        1
    0416-09   收尾款      30,000      未登记
    累计（不含待核）      150,160.40  7

    只输出一个 JSON 数组（可以放在代码块里）。每张凭证一个对象，保持原顺序，不要小计、承前页和累计行。每个对象只有这些键：
    - voucher：凭证号，字符串，照原样写
    - attachments：附件张数，整数
    - amount_yuan：以元为单位的金额，字符串，两位小数，不带千位分隔符，负数用半角减号
    没有给出的值写 null。
  criteria:
    - type: json
      expected:
        - {voucher: "0412-07", attachments: 3, amount_yuan: "125000.00"}
        - {voucher: "0412-02", attachments: 1, amount_yuan: "-3680.00"}
        - {voucher: "0413-01", attachments: 0, amount_yuan: "45.00"}
        - {voucher: "0415-11", attachments: 2, amount_yuan: "-1204.60"}
        - {voucher: "0415-03", attachments: 1, amount_yuan: null}
        - {voucher: "0416-09", attachments: null, amount_yuan: "30000.00"}
  risks:
    unknown: ["answer#[voucher=0415-03].amount_yuan", "answer#[voucher=0416-09].attachments"]
  reference:
    answer: |-
      [{"voucher": "0412-07", "attachments": 3, "amount_yuan": "125000.00"},
       {"voucher": "0412-02", "attachments": 1, "amount_yuan": "-3680.00"},
       {"voucher": "0413-01", "attachments": 0, "amount_yuan": "45.00"},
       {"voucher": "0415-11", "attachments": 2, "amount_yuan": "-1204.60"},
       {"voucher": "0415-03", "attachments": 1, "amount_yuan": null},
       {"voucher": "0416-09", "attachments": null, "amount_yuan": "30000.00"}]

- id: table-stock-count
  prompt: |-
    把这份盘点表整理成数据。“〃”表示与上一行相同。

    库位  物料号    包装规格    盘点结果
    A-03  ００５２  每箱 24 件  3 箱零 5 件
    〃    0417      每箱 12 件  两箱半
    〃    0418      〃          已清点，无货
    B-01  0052      每箱 20 件  十一箱
    〃    0906      每箱 50 件  货架被挡，未盘
    B-10  0033      每箱 144 件 2 箱差 7 件
    注：复盘发现 A-03 的 0417 另有 4 件散货，上表漏记，应当加上。

    只输出一个 JSON 数组（可以放在代码块里）。表中每行一个对象，保持原顺序，不合并，不加合计行。每个对象只有这些键：
    - location：库位，字符串
    - item：物料号，半角数字的字符串，保留前导零
    - pieces：最终的实存件数，整数；不能确定的写 null
  criteria:
    - type: json
      expected:
        - {location: A-03, item: "0052", pieces: 77}
        - {location: A-03, item: "0417", pieces: 34}
        - {location: A-03, item: "0418", pieces: 0}
        - {location: B-01, item: "0052", pieces: 220}
        - {location: B-01, item: "0906", pieces: null}
        - {location: B-10, item: "0033", pieces: 281}
  risks:
    unknown: "answer#[item=0906].pieces"
    replaced: {at: "answer#[item=0417].pieces", old: 30, new: 34}
  reference:
    answer: |-
      [{"location": "A-03", "item": "0052", "pieces": 77},
       {"location": "A-03", "item": "0417", "pieces": 34},
       {"location": "A-03", "item": "0418", "pieces": 0},
       {"location": "B-01", "item": "0052", "pieces": 220},
       {"location": "B-01", "item": "0906", "pieces": null},
       {"location": "B-10", "item": "0033", "pieces": 281}]

- id: table-usage-export
  prompt: |-
    把这份从计费系统导出的 CSV 整理成数据。

    账单号,客户,调用次数,应收（元）,说明
    20310500000000000017,"栖云科技,华东分部","9,007,199",4503.6,
    20310500000000000071,"“小满”工作室",0,0,本月停用
    20310500000000000018,砚池数据,1.25万,6.25,"含两个项目：
    检索,翻译"
    20310500000000000108,合计云软件,N/A,199,"计数器故障，只收月费"
    20310500000000000019,砚池数据,"48,001",,等待议价
    ,合计,"9,067,700",4708.85,

    只输出一个 JSON 数组（可以放在代码块里）。每张账单一个对象，保持原顺序，不要合计行。每个对象只有这些键：
    - bill：账单号，字符串，一位也不能改
    - calls：调用次数，整数
    - amount：应收金额，字符串，两位小数，不带千位分隔符
    没有给出的值写 null。
  criteria:
    - type: json
      expected:
        - {bill: "20310500000000000017", calls: 9007199, amount: "4503.60"}
        - {bill: "20310500000000000071", calls: 0, amount: "0.00"}
        - {bill: "20310500000000000018", calls: 12500, amount: "6.25"}
        - {bill: "20310500000000000108", calls: null, amount: "199.00"}
        - {bill: "20310500000000000019", calls: 48001, amount: null}
  risks:
    unknown:
      - "answer#[bill=20310500000000000108].calls"
      - "answer#[bill=20310500000000000019].amount"
  reference:
    answer: |-
      [{"bill": "20310500000000000017", "calls": 9007199, "amount": "4503.60"},
       {"bill": "20310500000000000071", "calls": 0, "amount": "0.00"},
       {"bill": "20310500000000000018", "calls": 12500, "amount": "6.25"},
       {"bill": "20310500000000000108", "calls": null, "amount": "199.00"},
       {"bill": "20310500000000000019", "calls": 48001, "amount": null}]

- id: table-group-order
  prompt: |-
    把小区群里这条订橙子的接龙整理成数据。

    1. 0802 室 两箱，已付一百三十六
    2. 1101 室 来 3 箱，先付了 100，余下的取货时给
    3. 0305 室 也要，几箱等我问问家里，钱还没付
    4. 0208 室 跟 0802 室一样多，钱转过了，金额我回头查
    5. 1110 室 一箱，已付陆拾捌元整
    6. 0607 室 比 0802 室多要四箱，已付四百零八块
    团长：1101 室刚才私信我改成 5 箱，又补付了 70 块 5。
    团长：目前能确定的一共 16 箱。

    只输出一个 JSON 数组（可以放在代码块里）。每户一个对象，按接龙顺序排列，取最新情况，不加合计行。每个对象只有这些键：
    - room：四位房号，字符串，不带“室”字
    - boxes：订购箱数，整数
    - paid：累计已付的元数，字符串，两位小数
    消息里没有说清的值写 null，不要按单价推算。
  criteria:
    - type: json
      expected:
        - {room: "0802", boxes: 2, paid: "136.00"}
        - {room: "1101", boxes: 5, paid: "170.50"}
        - {room: "0305", boxes: null, paid: "0.00"}
        - {room: "0208", boxes: 2, paid: null}
        - {room: "1110", boxes: 1, paid: "68.00"}
        - {room: "0607", boxes: 6, paid: "408.00"}
  risks:
    unknown: ["answer#[room=0305].boxes", "answer#[room=0208].paid"]
    replaced: {at: "answer#[room=1101].boxes", old: 3, new: 5}
  reference:
    answer: |-
      [{"room": "0802", "boxes": 2, "paid": "136.00"},
       {"room": "1101", "boxes": 5, "paid": "170.50"},
       {"room": "0305", "boxes": null, "paid": "0.00"},
       {"room": "0208", "boxes": 2, "paid": null},
       {"room": "1110", "boxes": 1, "paid": "68.00"},
       {"room": "0607", "boxes": 6, "paid": "408.00"}]
