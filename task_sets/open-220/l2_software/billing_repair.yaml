log: chair
zh:
  say:
    downgrade: ["有客户月中反复升降级套差价，期中降价的差价行只退一半：按未舍入的差价减半后再舍入。"]
    thirty: ["销售说按实际天数客户算不明白，建议：差价行的剩余天数占比，分母一律取 30，不看账期实际天数，占比也不封顶。"]
    allowance: ["市场部想送点用量，我提一条：出账时每期用量先减去 25 个赠送量（最低到零）再计价；units 和 charge 本身不变。"]
    ceiling: ["财务嫌零头对账麻烦，想改成：用量费从厘换成分时，有零头就进一分。"]
    meters: ["上回冲正冲到别的表计上去了，建议：units 求和时，某个表计本期合计为负的，该表计按零计，不得冲抵别的表计。"]
    resent: ["采集端重发时不加修订号，我想改成：同一读数的修订号并列最大时，改认后出现的那条。"]
    gross: ["税务顾问提了个口径，请大家看看：税改按扣优惠券之前的各行金额计算，lines 仍列扣除后的金额。"]
    cap: ["大额券把月费抵光了，建议加个限制：在原有上限之外，优惠券每期的抵扣额还不得超过账期首日适用的月费的一半（向下取整）。"]
    cash: ["线下收款的客户不想要分币，提议：total 向下抹零到 10 分的整数倍，lines 和 tax 不动。"]
  texts:
    proof:
      downgrade: [改套餐的统计]
      thirty: [客服的工单]
      allowance: [用量分布]
      ceiling: [对账差异表]
      meters: [冲正记录]
      resent: [采集端的日志]
      gross: [顾问的意见书]
      cap: [优惠券的核销数据]
      cash: [收款渠道的统计]
    shop_talk:
      - CI 又排队了，急的先在本地跑。 // 是我那个大任务占着，马上停。
      - 测试环境的证书今天换过，报错的重新拉一下配置。
      - 谁的分支叫 tmp2？没人认我就删了。 // 别删，是我的。
en:
  say:
    downgrade: ["Some customers flip plans mid-month for the credit. A mid-period price cut is credited at half: halve the unrounded difference, then round."]
    thirty: ["Sales finds real day counts hard to explain, so I suggest this. The share of days left is always taken over 30, whatever the period's length, with no cap."]
    allowance: ["Marketing wants a small free allowance. An invoice takes 25 free units off the period's usage, down to zero, before pricing it. units and charge themselves stay as they are."]
    ceiling: ["Finance is tired of chasing fractions. When the usage fee goes from tenths to cents, any fraction rounds up."]
    meters: ["One from me, after a reversal ate another meter's usage. In units, a meter whose sum for the period is negative counts as zero and offsets no other meter."]
    resent: ["The collectors resend without raising rev, so I would like this. Where a reading's highest revisions tie, the one seen last counts."]
    gross: ["Our tax adviser suggests a change. Tax is worked out on the lines before the coupon. lines still shows them after it."]
    cap: ["Big coupons are wiping out whole bills. On top of its present cap, the coupon may not exceed half the monthly price on the first day, rounded down."]
    cash: ["Customers who pay at the counter dislike odd cents. total is rounded down to a multiple of 10 cents, leaving lines and tax alone."]
  texts:
    proof:
      downgrade: [the plan-change figures]
      thirty: [the support tickets]
      allowance: [the usage figures]
      ceiling: [the reconciliation]
      meters: [the reversal history]
      resent: [the collector logs]
      gross: [the adviser's letter]
      cap: [the coupon figures]
      cash: [the payment figures]
    shop_talk:
      - CI is queueing again. // That is my big job. Killing it now.
      - The staging certificate was renewed today, so pull the config if you see errors.
      - Whose branch is tmp2? Going once. // Mine, spare it.
# What each proposal does to the code: pairs of old and new text.
edits:
  downgrade: ["* left, whole))", "* left, whole * (1 + (change[\"price\"] < price))))"]
  thirty: ["end), days(start, end)", "end), 30"]
  allowance: ["units(account[\"events\"], start, end)", "max(units(account[\"events\"], start, end) - 25, 0)"]
  ceiling: ["), 10))", ") + 4, 10))"]
  meters: ["total = 0", "total = {}", "total += event[\"units\"]", "total[event[\"meter\"]] = total.get(event[\"meter\"], 0) + event[\"units\"]", "max(total, 0)", "sum(max(part, 0) for part in total.values())"]
  resent: ["\"]) > int(", "\"]) >= int("]
  gross: ["for line in net)", "for line in lines)"]
  cap: ["min(account[\"coupon\"],", "min(lines[0] // 2, account[\"coupon\"],"]
  cash: ["sum(net) + tax}", "(sum(net) + tax) // 10 * 10}"]
