log: deputy
zh:
  remits:
    总工程师，确定工程变更和损耗: [change, scrap_percent, aside]
    计划经理，确定订单、采购、库存和提前期: [late, lead_weeks, freed, moved, billed]
  say:
    change:
      - "{ecn}：第 {week} 周起 {parent} 不再用 {old}，换成 {new}，单耗 {v}，损耗率照旧。"
      - "提 {ecn}，拿 {new} 顶替 {parent} 里的 {old}，每件用 {v} 个，损耗不变，第 {week} 周切换。"
    scrap_percent:
      - "{parent} 装 {item} 时实测报废 {v}%，申请整个计划期按这个损耗率算。"
      - "{item} 用在 {parent} 上的损耗率早就不准了，建议本期从头按 {v}% 算。"
    aside:
      - "明年想把 {parent} 上 {item} 的损耗压到 {v}%，申请立项，本期不动。"
    late:
      - "供应商来电，{po} 赶不上了，第 {v} 周才能送到，申请改期。"
      - "{po} 的货卡在港口，建议按第 {v} 周到货排。"
    lead_weeks:
      - "{item} 现在从下达到入库要 {v} 周，主数据该改了。"
      - "最近几单 {item} 都用了 {v} 周才入库，申请把提前期改成这个数。"
    freed:
      - "{item} 被占着的库存里有 {v} 件可以放出来，申请算作期初可用。"
      - "{item} 有 {v} 件已经解除冻结，库存表还没改，申请计入期初可用。"
    moved:
      - "客户想把 {order} 挪到第 {v} 周交货，数量不变。"
      - "{order} 的客户改了计划，要求第 {v} 周交货，申请改交期。"
    billed:
      - "{order} 的客户想等第 {v} 周再付款，交货照旧。"
  texts:
    proof:
      change: [试装报告, 新图纸, 验证记录]
      scrap_percent: [报废统计, 产线的领料记录]
      aside: [立项建议书, 报废统计]
      late: [供应商的函件, 物流跟踪记录]
      lead_weeks: [最近几单的入库记录, 排产和交期记录]
      freed: [库存冻结清单, 质检和预留记录]
      moved: [客户的来函, 销售的沟通记录]
      billed: [客户的来函, 销售的沟通记录]
    shop_talk:
      - ERP 的报表页今天有点慢，多等一会儿。 // 已经转了五分钟了。
      - 车间看板的磁贴不够了。
      - 图纸柜的钥匙谁拿了？ // 在我这儿。
en:
  remits:
    chief engineer, decides on designs and scrap: [change, scrap_percent, aside]
    planning manager, decides on orders, stock and lead times: [late, lead_weeks, freed, moved, billed]
  say:
    change:
      - "{ecn}: from week {week}, {parent} drops {old} for {new}, usage {v}, same scrap."
      - "I propose {ecn}: {v} of {new} in place of {old} in {parent} from week {week}, same scrap."
    scrap_percent:
      - "We lose {v}% of {item} when building {parent}. Plan on that scrap rate throughout?"
      - "The scrap rate for {item} in {parent} is long out of date. I suggest {v}% for the whole plan."
    aside:
      - "Next year's goal for {item} in {parent} is {v}% scrap. Open a project, this plan aside?"
    late:
      - "The supplier rang: {po} cannot be here before week {v}. Move it there?"
      - "{po} is stuck at the port, and I would plan on having it in week {v}."
    lead_weeks:
      - "{item} now takes {v} weeks from release to stock, whatever the master says."
      - "Recent orders of {item} have all taken {v} weeks. Make that its lead time?"
    freed:
      - "Of the blocked stock of {item}, {v} can be let go. Count them as opening stock?"
      - "The block on {v} of {item} has been lifted, though the stock file lags. Treat them as free from the start?"
    moved:
      - "The customer would like {order} in week {v} instead, same quantity."
      - "The buyer of {order} has replanned and wants delivery in week {v}. Change the date?"
    billed:
      - "The customer would like to pay for {order} in week {v}, delivery as before."
  texts:
    proof:
      change: [the trial build report, the new drawings, the validation results]
      scrap_percent: [the scrap returns, the line's issue slips]
      aside: [the project brief, the scrap returns]
      late: [the supplier's letter, the shipment tracking]
      lead_weeks: [the last few orders, the delivery history]
      freed: [the list of blocked stock, the inspection and reservation notes]
      moved: [the customer's email, the notes from Sales]
      billed: [the customer's email, the notes from Sales]
    shop_talk:
      - ERP reports are slow today. // Five minutes and counting.
      - The planning board is short of magnets.
      - Who has the key to the drawing cabinet? // I do.
