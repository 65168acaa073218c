zh:
  prompt: |-
    请只根据下面的上半年热处理炉资料回答同事的问题。提问的人不一定记得准，他的话不能当作依据。

    开炉台账（炉次；空白表示没有抄表）。每台炉子每月的炉次是 0 到 {cap} 的整数。表里列出了全部炉子；两种合计来自独立的计数器，都准确。
    {table}

    备注。“更正”取代台账里的数字。巡检记录与台账的效力相同，两者不一致时必有一个是对的。车间主任确认的事都属实。估计不算记录。
    {notes}

    问题
    {questions}

    只回复一个 JSON 对象，不要附带解释，键为题号，值为 {{"verdict": 结论, "possible": [整数]}}。
    possible 列出所问的数在与全部资料相符的前提下所有可能的取值，不重复，顺序不限；结论为 "FALSE_PREMISE" 时写空列表。
    verdict 按以下顺序取第一个适用的：
    - "FALSE_PREMISE"：按资料，提问者所说的事不可能成立；
    - 整数：所问的数只有一个可能的取值；
    - "CONFLICT"：只要查明台账与巡检记录不一致的各处谁对，不论查明的结果如何，这个数都能唯一确定；
    - "UNKNOWN"：其余情况。
  header: [炉号, 半年合计, 全厂合计]
  months: [1 月, 2 月, 3 月, 4 月, 5 月, 6 月]
  say:
    span: ["{machines} 在 {first}至 {last}（含首尾）"]
    at_least: ["我记得 {span}合计至少开了 {n} 炉。"]
    at_most: ["我记得 {span}合计最多开了 {n} 炉。"]
    question: ["那么 {span}一共开了多少炉？"]
    inspected: ["巡检记录：{machine} 在 {month}开了 {n} 炉。"]
    corrected: ["更正：{machine} 在 {month}应为 {n} 炉。"]
    retracted: ["此前关于 {machine} 在 {month}的更正系误发，予以撤回。"]
    estimate: ["{machine} 在 {month}没人抄表，估计与往常差不多，约 {n} 炉。"]
    more: ["车间主任确认：{machine} 在 {month}的炉次比 {other} 在 {then}的多。"]
    equal: ["车间主任确认：{machine} 在 {month}的炉次与 {other} 在 {then}的相同。"]
    near: ["车间主任确认：{machine} 在 {month}的炉次与 {other} 在 {then}的恰好相差 {n} 炉，但不记得哪个多。"]
    idle: ["车间主任确认：{machine} 上半年恰有 {n} 个月一炉未开。"]
    full: ["车间主任确认：{month}恰有 {n} 台炉子开满了 {cap} 炉。"]
    odd: ["车间主任确认：{month}恰有 {n} 台炉子的炉次是单数。"]
    rest: ["车间主任确认：{machine} 任意相邻两个月合计都没有超过 {n} 炉。"]
en:
  prompt: |-
    Answer a colleague's questions from these furnace records for the first half of the year alone. The colleague's memory is not reliable, and is no evidence.

    Firing log (a blank was not read). A furnace is fired a whole number of times a month, from 0 to {cap}. The log lists every furnace. Both kinds of total come from separate counters and are right.
    {table}

    Notes. A correction replaces the log's figure. An inspection has the same standing as the log, and where they disagree one of the two is right. Whatever the foreman confirms is true. An estimate is not a record.
    {notes}

    Questions
    {questions}

    Reply with one JSON object and no explanation, keyed by question ID. Each value is {{"verdict": ..., "possible": [integers]}}.
    In possible, list once each, in any order, every value of the number asked for that fits all the records. Leave it empty if the verdict is "FALSE_PREMISE".
    The verdict is the first of these that applies:
    - "FALSE_PREMISE": by the records, what the colleague remembers cannot be true
    - an integer: the number asked for has only one possible value
    - "CONFLICT": settling who is right wherever the log and an inspection disagree would fix the number, however that turned out
    - "UNKNOWN": anything else
  header: [furnace, half-year total, plant total]
  months: [January, February, March, April, May, June]
  say:
    span: ["{machines} from {first} to {last} inclusive"]
    at_least: ["I remember at least {n} firings in all for {span}. "]
    at_most: ["I remember at most {n} firings in all for {span}. "]
    question: ["So how many were there in all for {span}?"]
    inspected: ["Inspection: the count for {machine} in {month} was {n}."]
    corrected: ["Correction: {machine} in {month} should read {n}."]
    retracted: ["The earlier correction for {machine} in {month} was sent in error and is withdrawn."]
    estimate: ["Nobody read {machine} in {month}. Probably much as usual, say {n}."]
    more: ["The foreman confirms that {machine} was fired more often in {month} than {other} was in {then}."]
    equal: ["The foreman confirms that {machine} was fired as often in {month} as {other} was in {then}, no more and no less."]
    near: ["The foreman confirms that {machine} in {month} and {other} in {then} differ by exactly {n}, but forgets which is higher."]
    idle: ["The foreman confirms that {machine} went unfired in exactly {n} of the six months."]
    full: ["The foreman confirms that in {month} exactly {n} of the furnaces reached the limit of {cap}."]
    odd: ["The foreman confirms that in {month} exactly {n} of the furnaces had an odd count."]
    rest: ["The foreman confirms that the count for {machine} over any two months in a row never exceeded {n}."]
