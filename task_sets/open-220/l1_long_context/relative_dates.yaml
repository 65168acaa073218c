zh:
  prompt: |-
    公司编写门店发展史，收集了下面这些材料，顺序是乱的。请帮我考订 {year} 年前后几件事的日期。

    - 每家店的每件事只发生过一次，只占一天，不同的事可以在同一天。
    - 注明“听别人说”的 {count} 段是传闻，其中恰有一段是错的，但不知道是哪段。其余材料都可靠，有更正的以更正为准。
    - “之后 N 天”是日期加 N，“之前”同理，各种范围都含两端。一周从星期一开始，{monday} 是星期一。工作日指星期一至星期五，不考虑节假日，从次日数起（星期六之后的第 1 个工作日是星期一）。

    {document}

    一种“可能的情形”是给每件事各定一个日期，使可靠的材料全部成立，传闻恰有一段不成立。只回复一个 JSON 对象：
    - suspects：在至少一种可能的情形里不成立的传闻，列出全部段落编号，顺序不限；
    - dates：以下列题号为键，值为 {{"earliest": 日期, "latest": 日期}}，即该事在所有可能的情形里最早和最晚的日期，写成 YYYY-MM-DD；材料给不出界限的一端填 null。
    {questions}
  shops: [河西, 东站, 南湖, 北苑, 老街, 滨江, 西山, 新港]
  weekdays: [星期一, 星期二, 星期三, 星期四, 星期五, 星期六, 星期日]
  weeks: [同一周, 下一周, 下下周]
  name: "{shop}店{what}"
  events:
    更换招牌: ["吊车来得比说好的早，整条街都出来看。", "新灯箱亮起来，隔着路口都看得见。"]
    消防演练: ["烟饼点得太多，邻居差点真报了警。", "大家头一回摸灭火器，手忙脚乱。"]
    冷柜到货: ["门框窄了两指，只好把门先卸下来。", "送货师傅叮嘱静置半天才能通电。"]
    收银系统切换: ["老会员的积分是一条条对出来的。", "怕出岔子，柜台下还备着手写单。"]
    店长交接: ["钥匙有一大串，光认锁就花了半天。", "前任留下一本记满熟客喜好的本子。"]
    仓库大盘点: ["角落里翻出一箱早就报损的雨伞。", "数到后半夜，账实总算对上了。"]
    屋顶补漏: ["之前一下雨就得摆盆接水。", "沥青味散了很久，顾客没少抱怨。"]
    外卖上线: ["第一单是隔壁理发店点的。", "打印机响个不停，谁都不敢走开。"]
    社区义卖: ["孩子们画的帆布袋最先卖完。", "桌子是从居委会借的，还回去时擦得锃亮。"]
    电路改造: ["墙里的旧线一碰就掉皮。", "停电那阵子，雪糕全寄放在别家。"]
    会员答谢会: ["准备的凳子不够，不少人一直站着。", "头奖让一位天天来买豆浆的大爷抽走了。"]
    卫生抽检: ["检查的人连排水沟盖板都掀开看了。", "那份报告后来一直贴在进门的地方。"]
  say:
    firm: ["{who}<翻着当年的笔记说|查了工作日志|在来信中写道|对着旧台历讲>：{text}"]
    hearsay: ["{who}听别人说：{text}"]
    dated: ["{a}是在 {low} 至 {high} 之间。"]
    gap: ["{a}是在{b}之后 {low} 到 {high} 天。", "{b}是在{a}之前 {low} 到 {high} 天。", "{b}比{a}早，少则 {low} 天，多则 {high} 天。"]
    working: ["{a}是{b}之后的第 {low} 个工作日。"]
    week: ["从{b}那一周算，{a}是在{week}。"]
    later: ["{a}比{b}至少晚 {low} 天。"]
    planned: ["{a}原打算放在{b}之后 {low} 天，后来有没有照办，没有记载。"]
    shut: ["{shop}店历来每逢{day}闭店，那天店里什么事都不办。"]
    only: ["按公司的规矩，各店的{what}只排在{days}，从无例外。"]
    paused: ["{low} 至 {high}，总部叫停了各店的{what}，那几天一家也没办。"]
    correction: ["更正：{id} 里的天数抄错了，应为 {low} 到 {high} 天，先后不变。"]
    colour: ["{a}那天的事我还记得。{text}"]
en:
  prompt: |-
    These notes, in no order, were gathered for a history of our shops. Help me date some events from around {year}.

    - Each event happened once at each shop and took one day. Different events may share a day.
    - The {count} paragraphs that say "heard it said" are hearsay. Exactly one of them is wrong, and we do not know which. Everything else is reliable, and a correction overrides what it corrects.
    - "N days after" adds N to the date, and every range includes both ends. Weeks start on Monday, and {monday} is a Monday. Working days are Monday to Friday, with no holidays, counted from the next day, so the first after a Saturday is Monday.

    {document}

    A possible history gives each event a date so that everything reliable holds and exactly one piece of hearsay does not. Reply with one JSON object alone:
    - suspects: the IDs of all the hearsay paragraphs that are wrong in at least one possible history, in any order;
    - dates: for each key below, {{"earliest": date, "latest": date}}, the event's earliest and latest day over all possible histories, as YYYY-MM-DD. An end on which the notes set no limit is null.
    {questions}
  shops: [Quay, Mill, Park, Abbey, Bridge, Heath, Market, Canal]
  weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  weeks: [the same week as, the week after that of, the second week after that of]
  name: "the {shop} shop's {what}"
  events:
    sign change: ["The crane came early and the street turned out.", "You could see it from the junction."]
    fire drill: ["A neighbour nearly rang the brigade.", "None of us had held an extinguisher."]
    freezer delivery: ["The door had to come off its hinges.", "It stood half a day before we plugged it in."]
    till upgrade: ["We checked loyalty points one by one.", "Paper slips waited under the counter."]
    manager handover: ["Matching keys to locks took hours.", "We inherited a notebook on the regulars."]
    stocktake: ["A box of written-off umbrellas turned up.", "It balanced well after midnight."]
    roof repair: ["Until then rain meant buckets.", "The smell of tar hung about for ages."]
    delivery launch: ["The barber next door ordered first.", "The printer never stopped."]
    charity sale: ["The children's tote bags sold out first.", "We borrowed every table in the street."]
    rewiring: ["The old cable crumbled at a touch.", "Our ice cream lodged with a rival."]
    members' evening: ["We ran out of chairs.", "Our oldest customer won the hamper."]
    hygiene check: ["They even lifted the drain covers.", "The report hung by the door for years."]
  say:
    firm: ["{who} <reads from a diary|has checked the day book|writes from notes made at the time>: {text}"]
    hearsay: ["{who} heard it said: {text}"]
    dated: ["{a} fell between {low} and {high}."]
    gap: ["{a} came {low} to {high} days after {b}.", "{b} was {low} to {high} days before {a}.", "{b} preceded {a} by at least {low} days and at most {high}."]
    working: ["{a} fell on working day {low} after {b}."]
    week: ["{a} was in {week} {b}."]
    later: ["{a} came at least {low} days after {b}."]
    planned: ["{a} was once planned for {low} days after {b}; nothing says whether the plan was kept."]
    shut: ["the {shop} shop has always been shut on {day}s, when nothing at all is done there."]
    only: ["by company rule a shop's {what} is only ever on one of these days: {days}."]
    paused: ["from {low} to {high} head office had every shop's {what} on hold, and none took place."]
    correction: ["Correction: the days in {id} were miscopied and should be {low} to {high}; the order stands."]
    colour: ["I still remember {a}. {text}"]
