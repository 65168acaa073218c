zh:
  prompt: |-
    以下是一栋商住楼三年的业主会议纪要。选票已经销毁，审计方想知道，单凭纪要能确定谁赞成过什么。

    全楼共九位业主，第一次会议之前各自的票数是：{register}。
    议事规则：
    - 纪要没有另作说明的业主都到会。参加表决的业主把自己当时的全部票数投给赞成或反对，不能拆分，也不能弃权。
    - 缺席者和回避者不参加表决，既不算赞成，也不算反对。但缺席者有书面委托的，其票数随受托人投出，视同本人这样投了票；口头委托无效。
    - 赞成票超过全楼总票数的一半，议案即通过。
    - 监票人的说明和年度统计都属实。会上的发言不代表投票。后来的更正优先于原纪要。

    {document}

    “能确定”是指在与全部纪要相符的每一种投票情形下都成立。只回复一个 JSON 对象：
    - backers：以每项议案的编号为键，列出能确定投了赞成票的全部业主，顺序不限，一个也没有就写空列表；
    - votes：{lost} 各得多少赞成票，以议案编号为键，不能确定的填 null；
    - possible：这三项议案各自所有可能的赞成票数，以议案编号为键，值为不重复的整数列表；
    - carried：能确定已通过的全部议案编号，顺序不限。
  works: ["更换{}的照明", "修补{}的防水层", "给{}加装监控", "重铺{}的地面", "粉刷{}的外墙", "疏通{}的排水管", "改造{}的门禁"]
  places: [地下车库, 东门岗亭, 活动室, 一楼大堂, 垃圾房, 水泵房, 自行车棚]
  reports:
    - 物业汇报，上月受理报修 {} 件，多数与下水道有关。
    - 有 {} 家租户联名反映夜间卸货太吵，已约商户面谈。
    - 保洁公司换了领班，楼道抽查 {} 处，情况比上次好。
    - 快递柜运营方送来对账单，日均取件 {} 次。
    - 社区通知本月灭蚊，届时将张贴 {} 份告示。
    - 保安队清理了 {} 辆长期无人认领的自行车。
    - 绿化师傅提醒，有 {} 株月季生了蚜虫，需要打药。
    - 上周的旧物集市摆了 {} 个摊位，租户希望再办。
    - 电梯维保单位到场说明了停梯原因，前后耽误 {} 分钟。
    - 意见箱本期收到 {} 封来信，停车问题仍居首位。
    - 消防年检查出 {} 具灭火器过期，已经全部换新。
    - 外墙广告位的租约还有 {} 天到期，承租方有意续签。
  say:
    title: ["第 {n} 次会议（{day}）"]
    absent: ["{a}<因病请假|出差在外，未能到会|原说要来，最终没有露面>。"]
    present: ["{a}<人在外地，通过视频到会|本已请假，后来还是全程到会>。"]
    written: ["{a}缺席，书面委托{b}表决。", "{b}出示了缺席的{a}签字的委托书。"]
    spoken: ["{a}缺席，打电话托{b}代为表决。"]
    recused: ["{a}的亲属在投标单位任职，本次表决回避。"]
    transfer: ["{a}卖给{b}的铺面已经过户，{n} 票自本次会议起转归{b}。", "{b}买下了{a}的库房，自本次会议起，{a}的票数中有 {n} 票归{b}。"]
    ~transfer: ["{a}有意把一间铺面连同 {n} 票卖给{b}，价钱没有谈拢。"]
    motion: ["议案 {id}：{work}，预算 {price} 元。", "会议审议 {id}，拟用 {price} 元{work}。"]
    speech: ["{a}<发言认为报价偏高|发言说这件事早该办了|担心工期太长|问能不能再找一家比价>。"]
    tally: ["<经计票，|无记名投票，>赞成 {n} 票。"]
    lost: ["本项已表决，但计票单遗失，票数没有记下。"]
    correction: ["更正：{id} 的赞成票应为 {n} 票，原纪要抄错了。"]
    year: ["{year} 年度统计，各业主在当年六项议案中赞成的项数：{counts}。"]
    together: ["监票人说明：对 {id}，{a}和{b}投得一样。"]
    apart: ["监票人说明：对 {id}，{a}和{b}一个赞成，一个反对。"]
    not_both: ["监票人说明：对 {id}，{a}和{b}至少有一人反对。"]
    steady: ["监票人说明：{a}对 {id} 和 {other} 投得一样。"]
    turned: ["监票人说明：{id} 和 {other} 两项，{a}只赞成了其中一项。"]
en:
  prompt: |-
    These are three years of minutes from the owners' meetings of a mixed-use building. The ballots were destroyed, and the auditor wants to know what the minutes alone establish about who backed what.

    The nine owners held these votes before the first meeting: {register}.
    - An owner attended unless the minutes say otherwise. Each who takes part casts all the votes that they then hold either for or against, with no splitting and no abstaining.
    - An owner who is absent or recused takes no part, and is neither for nor against. But an absent owner's written proxy is cast as its holder votes, and counts as that owner's own vote. A spoken proxy is void.
    - A motion carries with more than half of all the votes in the building.
    - The teller's notes and the annual returns are true. A speech is not a vote. A later correction overrides the original minutes.

    {document}

    "Certain" means true in every way of voting that fits all the minutes. Reply with one JSON object alone:
    - backers: for every motion, keyed by ID, all the owners who are certain to have voted for it, in any order (an empty list if none);
    - votes: the votes in favour of {lost}, keyed by ID, or null where the number is not certain;
    - possible: for those three motions, keyed by ID, a list of every number of votes in favour that is possible, each once;
    - carried: the IDs of all motions that are certain to have carried, in any order.
  works: ["relight the {}", "reroof the {}", "add cameras to the {}", "repave the {}", "repaint the {}", "drain the {}"]
  places: [garage, lodge, hall, gym, bin store, pump room]
  reports:
    - The agent logged {} repairs, mostly drains.
    - "{} tenants complained of deliveries at night."
    - Security cleared {} abandoned bicycles.
    - The jumble sale had {} stalls and will be repeated.
    - The lift was out for {} minutes, and the contractor apologised.
    - Aphids are on {} of the roses, which will be sprayed.
    - The fire inspection found {} extinguishers out of date, all since replaced.
    - The lease on the hoarding ends in {} days, and the advertiser wants to renew.
    - The suggestion box held {} letters, with parking still the main concern.
  say:
    title: ["Meeting {n}, {day}"]
    absent: ["{a} <was off sick|was expected but never came>."]
    present: ["{a} <attended by video|sent apologies but then attended throughout>."]
    written: ["{a} was absent and gave {b} a written proxy.", "{b} held a signed proxy from the absent {a}."]
    spoken: ["{a} was absent and asked {b} by phone to vote instead."]
    recused: ["{a} has family at the bidder and was recused from this vote."]
    transfer: ["{a} has sold a unit to {b}, and {n} votes pass with it from this meeting on.", "{b} has bought a storeroom from {a}, so from this meeting {n} votes move to the buyer."]
    ~transfer: ["{a} offered {b} a unit with {n} votes, but they could not agree a price."]
    motion: ["Motion {id}: to {work}, at ${price}.", "Owners heard {id}, a plan to {work} for ${price}."]
    speech: ["{a} <called the quote high|said that the work was overdue|worried about the timing|asked for another quote>."]
    tally: ["<The count gave|The secret ballot gave> {n} votes in favour."]
    lost: ["A vote was held, but the count sheet is lost and no figure was minuted."]
    correction: ["Correction: {id} had {n} votes in favour; the minutes miscopied the figure."]
    year: ["Annual return for {year}. Of the year's six motions, each owner voted for this many: {counts}."]
    together: ["Teller's note: {a} and {b} voted alike on {id}."]
    apart: ["Teller's note: {a} and {b} were on opposite sides on {id}."]
    not_both: ["Teller's note: at least one of {a} and {b} voted against {id}."]
    steady: ["Teller's note: {a} voted the same way on {id} and {other}."]
    turned: ["Teller's note: {a} voted for just one of {id} and {other}."]
