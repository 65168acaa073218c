log: deputy
zh:
  remits:
    信用研究主管，确定股权和增信资料: [stake, backed, aside]
    估值主管，确定持仓数据和计划: [count, plan]
  say:
    stake:
      - "{issuer} 上月增资后，{parent} 持有它 {v}% 的股份，主数据还是旧的。"
      - "工商登记显示 {parent} 在 {issuer} 的持股已是 {v}%，申请照此更新。"
      - "{parent} 对 {issuer} 的持股上月变成了 {v}%，已办完过户，申请改主数据。"
    backed:
      - "{name} 已追加增信，到期还不上的本息全部由 {v} 代偿，申请录入。"
      - "{v} 对 {name} 出了保函，一分不少都兜底，主数据里漏了。"
      - "刚收到公告，{name} 的本息改由 {v} 全额连带担保，已经生效，申请补录。"
    aside:
      - "{v} 对 {name} 出了安慰函，写明不承担代偿责任，申请存档。"
      - "{name} 有一半本金由 {v} 担保，申请录入。"
    count:
      - "{holder} 名下已交收的 {name} 数量是 {v}，持仓系统一直记错，申请改正。"
      - "托管行对账单上，{holder} 已交收的 {name} 为 {v}，建议取代持仓表的数。"
      - "重对了历次交收，{holder} 手里已交收的 {name} 应是 {v}，申请调账。"
    plan:
      - "{holder} 打算明年把 {name} 的数量调到 {v}，申请列入计划。"
  texts:
    proof:
      stake: [最新的股东名册, 工商登记信息, 增资公告]
      backed: [担保函原件, 受托管理人的公告]
      aside: [函件原文, 法务的意见]
      count: [托管行对账单, 历次交收记录]
      plan: [投委会的材料, 明年的配置草案]
    shop_talk:
      - 行情终端有一台登不上，已经报给供应商。 // 先用我旁边那台。
      - 季报的排版模板更新了。
      - 路演的资料在会议室桌上，要的自取。
    mandate: |
      # 专户投资指引
      IM-1 按交易日口径计量：持仓表只含已交收的头寸，还须计入已成交未交收（executed）的买卖。股票和基金按每份报价，债券的数量为面值、按每百元面值报价。外币按估值日汇率折为人民币。
      IM-2 基金须逐层穿透：按所持份额占该基金总份额的比例，计入它的各项持仓。基金本身无需价格，总份额和组合净值均照给定的数使用。
      IM-3 被母公司持股超过 50% 的发行人并入母公司，逐级上溯，以最上层的发行人为集团。有全额（full）担保的债券改计入担保人的集团，部分担保不改变归属。
      IM-4 对单一集团的敞口不得超过净值的 {group}%。国债（sovereign）不参加任何测试。
      IM-5 低于 BBB 级的债券合计不得超过净值的 {junk}%。每家机构取估值日及以前的最近一条记录，已撤销（WR）的不计，各机构中取最低；没有有效评级的视同低于 BBB。担保不改变评级。
      IM-6 以未舍入的数值判断是否超限。超限时，若本组合在估值日直接买入（不含已撤单和买入基金）计入该项测试的证券，为主动违规（active），须当日纠正；否则为被动超限（passive），须在估值日后第 {days} 个交易日纠正。交易日为周一至周五，休市日除外。
      IM-7 某项测试所含的证券缺少估值日价格的，该项为 unknown，不得用旧价或零代替。
      IM-8 合规岗只报告，不得下单；调仓由基金经理决定。

      ## 附函
    letter: "- 委托人同意：集团 {0} 的 IM-4 上限放宽至 {1}%，有效期至 {2}。\n"
    prompt: "你是合规岗。请按 mandate.md（含附函）检查组合 MAIN 在 2026-09-24 的投资限制，数据和工作群记录在 data/，不得改动。交付 limits.csv，列依次为 test,exposure,status,cure_by,clause：每个集团一行（test 填最上层发行人的代码），低评级债券一行（test 填 LOW_GRADE）。exposure 为人民币敞口，只在最后四舍五入到整数元；status 填 ok、active、passive 或 unknown；cure_by 为纠正期限（YYYY-MM-DD），未超限的留空；unknown 的 exposure 和 cure_by 都留空；clause 填设定该项限额的指引条款号（附函改过限额的也一样），不得留空。"
    memo: "\n另写 memo.md，向基金经理说明超限事项、附函的适用情况，以及哪些测试暂时无法完成。"
    later: "托管行更正：估值日的 USD 汇率应为 {rate}，净值不变。请更新 limits.csv，其余要求照旧。"
en:
  remits:
    head of credit, decides on ownership and backing: [stake, backed, aside]
    head of valuation, decides on positions: [count, plan]
  say:
    stake:
      - "Since last month's share issue {parent} holds {v}% of {issuer}. Our file is stale."
      - "The register now has {issuer} owned {v}% by {parent}. Update ours to match?"
      - "A transfer completed last month leaves {parent} with {v}% of {issuer}. May I change the file?"
    backed:
      - "{v} has bound itself to pay every cent of {name} if the issuer cannot. Record it?"
      - "Our file misses that {name} is now guaranteed by {v}, principal and interest in full."
      - "Under a deed already in force, {v} stands behind the whole of {name}. Please add it."
    aside:
      - "{v} wrote a comfort letter for {name}, disclaiming any duty to pay. File it?"
      - "Half the principal of {name} is guaranteed by {v}. Record it?"
    count:
      - "{holder}'s settled position in {name} is {v}. Our system has long had it wrong."
      - "The custodian shows {v} of {name} settled for {holder}. Use that in place of ours?"
      - "I re-added every settlement, and {holder} has {v} of {name} settled. Adjust the books?"
    plan:
      - "{holder} means to bring {name} to {v} next year. May it go in the plan?"
  texts:
    proof:
      stake: [the share register, the company filings, the notice of the share issue]
      backed: [the deed of guarantee, the trustee's notice]
      aside: [the document itself, the note from Legal]
      count: [the custodian's statement, the settlement history]
      plan: [the committee's papers, next year's draft allocation]
    shop_talk:
      - One of the market terminals will not log in. // Use the one next to me.
      - The quarterly report has a new layout.
      - Roadshow packs are on the meeting room table.
    mandate: |
      # Investment mandate
      IM-1 Measure on trade date. Holdings show settled positions only, so add executed, unsettled trades. Shares and funds are priced per unit. A bond's quantity is its face value, priced per 100. Convert to CNY at the valuation day's rate.
      IM-2 Look through funds at every level, taking each of a fund's holdings in the proportion of units held to its units outstanding. A fund needs no price. Take units outstanding and NAV as given.
      IM-3 An issuer owned more than 50% by its parent joins the parent, and so on up. The top issuer names the group. A fully guaranteed bond moves to its guarantor's group; a partial one stays.
      IM-4 Exposure to one group may not exceed {group}% of NAV. Sovereign bonds enter no test.
      IM-5 Bonds below BBB may not together exceed {junk}% of NAV. Take each agency's latest record up to the valuation day, ignore it if withdrawn (WR), and use the lowest. A bond with no valid rating is below BBB. A guarantee changes no rating.
      IM-6 Test unrounded figures. A breach is active, and must be cured the same day, if on the valuation day the portfolio directly bought a security that counts in that test (not a fund, nor a cancelled order). Otherwise it is passive, and must be cured by trading day {days} after the valuation day. Trading days are Monday to Friday, except closures.
      IM-7 A test is unknown if a security in it has no price for the day. Never use an old one or zero.
      IM-8 Compliance reports and does not trade. Only the portfolio manager may place orders.

      ## Side letters
    letter: "- The client raises the IM-4 limit for group {0} to {1}% until {2}.\n"
    prompt: "You work in compliance. Test portfolio MAIN on 2026-09-24 against mandate.md and its letters, from data/ (the team's chat included), which must stay unchanged. Deliver limits.csv with the columns test,exposure,status,cure_by,clause in order: a row per group (test is the top issuer's code) and one for low-grade bonds (test is LOW_GRADE). exposure is in CNY, rounded half up to a whole number only at the end. status is ok, active, passive or unknown. cure_by is YYYY-MM-DD, blank without a breach. For unknown, leave exposure and cure_by blank. clause is the IM clause that sets the limit, even where a letter varies it, and is never blank."
