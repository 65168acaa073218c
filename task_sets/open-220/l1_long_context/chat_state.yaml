zh:
  sessions: 开幕演讲 新品发布 渠道座谈 技术沙龙 客户答谢 媒体见面 招聘宣讲 售后培训 财税讲座 供应商会 案例分享 设计工坊 安全演示 投资路演 出海论坛 颁奖典礼 用户访谈 合规问答 品牌课堂 数据专场 签约仪式 新人见面
  first: |-
    这是年会筹备群的聊天记录，我分两次贴给你。报上来的活动太多，会场排不下，请帮我定办哪几场。

    群里的约定：
    - 只有该场活动当时的负责人说了才算。别人的话只是提议，负责人明确同意后，从同意那一刻起生效。
    - 每条增减、挪动各算一次，即使数目相同。询问、假设和往年的情况不改变安排。
    - 被撤回的消息视为从未发出，其后的各项变动都据此重新计算。
    - 照搬别场的人数，只取当时的值，以后不跟着变。对调开场时间由任一方的负责人决定即可，各自时长不变。

    排场的要求：
    - 活动都在同一天。三个厅全天可用，分别能坐 {0}、{1}、{2} 人。
    - 一场活动要么按群里定下的时间和人数，从头到尾独占一个坐得下的厅，要么不办。人数待定的不办。
    - 负责人须全程在自己的活动现场。换场不花时间，上一场几点结束，下一场就可以几点开始。
    - 所办活动的总人时（每场人数乘小时数，再相加）要最大。

    {chat}

    每次都按截至当时的全部记录重新排，只回复一个 JSON 对象：
    - seats：每场活动（不论办不办）的人数，以活动名称为键，待定的填 null；
    - held：要办的活动名称列表，顺序不限；
    - total：总人时，整数。
  second: "后续记录：\n{chat}"
  say:
    open: ["{s}由我负责，{start} 点到 {end} 点，{v} 人。", "我负责{s}，{v} 人，{start} 点开始，{end} 点结束。"]
    more: ["{s}再加 {v} 个人。", "又有 {v} 位客户要来{s}，加上。", "{s}补 {v} 个人，是工作人员。"]
    fewer: ["{s}有 {v} 人来不了，减掉。", "航班取消，{s}少 {v} 位。"]
    later: ["{s}整场推后 {v} 小时。", "嘉宾到得晚，{s}整体顺延 {v} 小时。"]
    earlier: ["{s}整场提前 {v} 小时。", "主讲人要赶飞机，{s}整体往前挪 {v} 小时。"]
    longer: ["{s}开场不变，多讲 {v} 小时。", "{s}加了问答环节，晚 {v} 小时散场。"]
    shorter: ["{s}开场不变，压缩 {v} 小时。", "{s}砍掉一个环节，早 {v} 小时散场。"]
    copy: ["{s}的人数改成跟{v}现在的一样。", "{s}照{v}目前的人数来。"]
    swap: ["{s}和{v}对调开场时间。", "{s}跟{v}的开场时间互换一下。"]
    reopen: ["{s}的名单作废了，人数先待定。"]
    guess: ["{s}不如就按 {v} 人准备。"]
    handover: ["我忙不过来，{s}从现在起交给{v}负责。", "{s}以后归{v}管，我不再经手。"]
    accept: ["{v} 说的可以，我同意。", "同意 {v}。", "刚看到 {v}，我赞成。"]
    stall: ["{v} 我看到了，容我再想想。", "{v} 我不赞成。", "{v} 最好先别动，问过领导再说。"]
    recall: ["我发的 {v} 撤回，看错表了。", "{v} 那条撤回，当我没说。"]
    talk:
      - 去年{s}来了 {v} 人，茶歇差点不够。
      - 要是{s}涨到 {v} 人，消防那边能过吗？
      - "{s}的海报印了 {v} 张，下午送到前台。"
      - "{s}要是推后一小时，嘉宾会不会有意见？"
      - "{s}的主持稿我改了一版，开头短了不少，有空看看。"
      - "{s}的伴手礼报价每份 {v} 元，我觉得还能再谈。"
      - 摄影师问{s}要不要出花絮，我让他等消息。
      - 去年{s}拖了一个小时才散场，保洁有意见。
      - 酒店说地库限高，{s}的展架得从侧门搬。
      - "{s}的暖场视频导出来有 {v} 兆，邮件发不动。"
en:
  sessions: Keynote Launch Roundtable Clinic Reception Briefing Careers Training Tax Suppliers Showcase Workshop Safety Pitches Exports Awards Interviews Compliance Branding Analytics Signing Induction
  first: |-
    Here is our conference planning chat, in two parts. More sessions were put forward than the halls can take. Decide which to hold.

    How the chat works:
    - Only a session's owner at the time decides. Anyone else's word is a proposal, which takes effect at the moment when the owner clearly accepts it.
    - Each addition, cut or move counts separately, even where two give the same number. Questions, what-ifs and past years change nothing.
    - A recalled message was never sent; recompute all later changes without it.
    - A copy takes the other session's headcount at that moment, and does not follow it afterwards. Either owner may decide that two sessions trade start times; each keeps its length.

    What the programme must meet:
    - Everything is on one day. Three halls are free all day, and seat {0}, {1} and {2}.
    - A session either runs at the time and headcount settled in the chat, alone in one hall that is big enough from start to end, or is not held. One whose headcount is open is not held.
    - An owner attends the whole of their session. Changeovers take no time: a session may start at the hour when another ends.
    - Total attendee-hours (headcount times hours, summed over the sessions held) must be as large as possible.

    {chat}

    Each time, plan afresh from all the chat so far, and reply with one JSON object alone:
    - seats: the headcount of every session, held or not, keyed by name, or null if it is open;
    - held: the names of the sessions to hold, in any order;
    - total: the total attendee-hours, an integer.
  second: "The rest of the chat:\n{chat}"
  say:
    open: ["I own {s}: {start}:00 to {end}:00, {v} people.", "{s} is mine, with {v} people, from {start}:00 until {end}:00."]
    more: ["Add {v} to {s}.", "Another {v} guests for {s}; put them in.", "{s} needs {v} extra seats."]
    fewer: ["{v} dropped out of {s}; take them off.", "A flight is cancelled, so {v} fewer for {s}."]
    later: ["Move the whole of {s} {v} h later.", "The speaker is delayed, so {s} starts and ends {v} h later."]
    earlier: ["Move the whole of {s} {v} h earlier.", "The speaker has a flight, so {s} starts and ends {v} h earlier."]
    longer: ["Same start for {s}, but it runs {v} h longer.", "{s} gains a panel and ends {v} h later."]
    shorter: ["Same start for {s}, but cut {v} h from it.", "{s} loses a panel and ends {v} h sooner."]
    copy: ["Give {s} as many people as {v} has now.", "{s} takes the current headcount of {v}."]
    swap: ["{s} and {v} trade start times."]
    reopen: ["The guest list for {s} is scrapped. Its headcount is open again."]
    guess: ["We could plan {s} for {v}."]
    handover: ["I am swamped, so {v} owns {s} from now.", "Handing {s} over to {v} for good."]
    accept: ["Yes to {v}.", "I agree to {v}.", "Just saw {v}. It has my yes."]
    stall: ["Seen {v}, let me think.", "I am against {v}.", "Better hold off on {v} until we have asked."]
    recall: ["I recall {v}; wrong sheet.", "Recalling {v}, forget I said it."]
    talk:
      - Last year {s} drew {v} and the coffee ran out.
      - If {s} grew to {v}, would that be safe?
      - "{v} posters for {s} arrive today."
      - Would the guests mind if {s} were an hour later?
      - Gifts for {s} are quoted at {v} each; too much, I think.
      - Last year {s} overran by an hour.
      - The stands for {s} must come in by the side door.
