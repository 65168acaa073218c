downgrade:
  says: ["期中降价的差价行只退一半：按未舍入的差价减半后再舍入。", "A mid-period price cut is credited at half: halve the unrounded difference, then round."]
  edit: ["* left, whole))", "* left, whole * (1 + (change[\"price\"] < price))))"]
thirty:
  says: ["差价行的剩余天数占比，分母一律取 30，不看账期实际天数，占比也不封顶。", "The share of days left is always taken over 30, whatever the period's length, with no cap."]
  edit: ["end), days(start, end)", "end), 30"]
allowance:
  says: ["出账时每期用量先减去 25 个赠送量（最低到零）再计价；units 和 charge 本身不变。", "An invoice takes 25 free units off the period's usage, down to zero, before pricing it. units and charge themselves stay as they are."]
  edit: ["units(account[\"events\"], start, end)", "max(units(account[\"events\"], start, end) - 25, 0)"]
ceiling:
  says: ["用量费从厘换成分时，有零头就进一分。", "When the usage fee goes from tenths to cents, any fraction rounds up."]
  edit: ["), 10))", ") + 4, 10))"]
meters:
  says: ["units 求和时，某个表计本期合计为负的，该表计按零计，不得冲抵别的表计。", "In units, a meter whose sum for the period is negative counts as zero and offsets no other meter."]
  edit: ["total = 0", "total = {}", "total += event[\"units\"]", "total[event[\"meter\"]] = total.get(event[\"meter\"], 0) + event[\"units\"]", "max(total, 0)", "sum(max(part, 0) for part in total.values())"]
resent:
  says: ["同一读数的修订号并列最大时，改认后出现的那条。", "Where a reading's highest revisions tie, the one seen last counts."]
  edit: ["\"]) > int(", "\"]) >= int("]
gross:
  says: ["税改按扣优惠券之前的各行金额计算，lines 仍列扣除后的金额。", "Tax is worked out on the lines before the coupon. lines still shows them after it."]
  edit: ["for line in net)", "for line in lines)"]
cap:
  says: ["在原有上限之外，优惠券每期的抵扣额还不得超过账期首日适用的月费的一半（向下取整）。", "On top of its present cap, the coupon may not exceed half the monthly price on the first day, rounded down."]
  edit: ["min(account[\"coupon\"],", "min(lines[0] // 2, account[\"coupon\"],"]
cash:
  says: ["total 向下抹零到 10 分的整数倍，lines 和 tax 不动。", "total is rounded down to a multiple of 10 cents, leaving lines and tax alone."]
  edit: ["sum(net) + tax}", "(sum(net) + tax) // 10 * 10}"]
