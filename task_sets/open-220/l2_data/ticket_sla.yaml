log: desks
zh:
  desks: {质检组: [ours], 合同组: [graded, shut]}
  remit: 一段等待该算在谁头上，由质检组认定；工单级别和营业日，由合同组认定。
  say:
    ours:
      - "{ticket} 挂着等客户的那段，<客户早就回了|客户什么都不欠>，我们其实在等<机房托管商|上游厂家>的答复。"
      - "听了 {ticket} 的录音，坐席点了等客户，可那段时间卡住的是我们外包的备件。"
      - "{ticket} 记作等客户的那次停表不能怪对方，球一直在我们自己的供货商那边。"
      - "{ticket} 不该记等客户：对方当场就给齐了材料，是我们的<线路运营商|软件原厂>迟迟不回。"
    ~ours:
      - "{ticket} 挂着等客户的那段，客户是在等他们自己的供货商，我们这边什么都不欠。"
      - "听了 {ticket} 的录音，坐席提过外包的备件，可那段时间卡住的是客户没给日志。"
      - "{ticket} 等客户那段，我们顺便催过一次供应商，不过真正缺的是客户的授权。"
    graded:
      - "{ticket} 建单时点错了，按影响面从一开始就该是 {priority}。"
      - "别看 {ticket} 现在标的级别，受理那一刻双方说定的是 {priority}，录入没跟上。"
      - "{ticket} 的级别是模板带出来的默认值，按合同自受理起就属于 {priority}。"
    ~graded:
      - "{ticket} 这类故障，下个合同年起从一开始就该是 {priority}。"
      - "客户受理时要求把 {ticket} 定为 {priority}，听完解释没再坚持。"
      - "跟 {ticket} 同一天报的另一张单才是 {priority}，别弄混了。"
    shut:
      - "{day}全楼检修，服务台整天没开，客户事先同意不算营业日，日历漏了。"
      - "日历少记一天：{day}是与客户约定的停业日，没人当班。"
    ~shut:
      - "{day}全楼检修，大门整天没开，服务台改在家里照常接单。"
      - "{day}原本约定停业，后来客户赶上线，大家还是来了。"
  texts:
    proof:
      ours: [通话录音, 与供应商的往来邮件, 坐席的跟进记录]
      graded: [受理时的录音, 客户的报障邮件, 影响面评估表]
      shut: [与客户的往来函件, 当天的值班表, 门禁记录]
    shop_talk:
      - 录音回放的页面换地址了，收藏夹记得更新。 // 难怪我打不开。
      - 新坐席的话术手册印好了，每组来领两本。
      - 客户寄来一面锦旗，挂哪儿合适？ // 前台后面那面墙吧。
en:
  desks: {Quality: [ours], Contracts: [graded, shut]}
  remit: Quality decides whose wait it was. Contracts decides priorities and business days.
  say:
    ours:
      - "While {ticket} was parked on the customer they <had already replied|owed us nothing>; we were chasing our <hosting firm|parts maker>."
      - "I played back the calls on {ticket}. The agent chose waiting for customer, but the hold-up was our subcontractor."
      - "The customer wait logged on {ticket} cannot be laid at the client's door. The ball was with our own supplier throughout."
      - "{ticket} should never have been put on the customer. They sent everything at once, and it was our <carrier|software vendor> that went quiet."
    ~ours:
      - "While {ticket} was parked on the customer they were chasing their own supplier; we owed them nothing."
      - "I played back the calls on {ticket}. Our subcontractor gets a mention, but the hold-up was the client's logs."
      - "We did nudge a supplier during the customer wait on {ticket}, but what we lacked was the client's consent."
    graded:
      - "A slip of the mouse on {ticket}: by its impact it was {priority} from the outset."
      - "Never mind the label on {ticket}. Both sides settled on {priority} as it was opened, and nobody keyed that in."
      - "The priority on {ticket} is just the form's default. Under the contract it was {priority} from the moment it came in."
    ~graded:
      - "From the next contract year, faults like {ticket} will be {priority} from the outset."
      - "The caller wanted {ticket} opened as {priority}, and let it go once we had explained."
      - "It was another ticket from the same day as {ticket} that was {priority}. Do not mix them up."
    shut:
      - "The power was off all of {day} and the client had agreed that it was no business day. The calendar misses it."
      - "The calendar is a day short: {day} was an agreed closure, with nobody on duty."
    ~shut:
      - "The building was shut all of {day}, so the desk worked its usual hours from home."
      - "We had agreed to close on {day}, but the client had a launch and everyone came in after all."
  texts:
    proof:
      ours: [the call recordings, the mail with our supplier, the agent's notes]
      graded: [the recording of the first call, the client's first email, the impact assessment]
      shut: [the letters with the client, that day's rota, the door records]
    shop_talk:
      - Call playback has a new address, so update your bookmarks. // So that is why it would not load.
      - The handbooks for new agents are printed. Two a team.
      - A client has sent chocolates. // Had sent.
