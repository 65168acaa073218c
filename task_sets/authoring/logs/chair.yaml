zh:
  chair: 起初的拍板人：
  names: ["{who}{when}提的那条", "{who}提的第{nth}条"]
  latest: ["{who}最近提的那条"]
  verdicts:
    "yes":
      curt: [要做，排期吧, 这版就上, 照这个改, 通过，动手]
      formal: [正式采纳, 我没有理由不批，请落实, 应当纳入本期, 放弃它的主张我不能同意，此条要做]
      chatty: [还是带上吧, 不用再等了，开工, 这回咱们就做它, 不做可惜了，做]
    "no":
      curt: [不做，散了, 这版不带, 砍掉, 按原规格来]
      formal: [不予采纳, 道理我认同，但不能批, 本期维持现有规格, 放弃它的主张我同意]
      chatty: [还是拿掉吧, 不用再等了，黄了, 这个坑咱们不跳, 做了不划算，免了]
  say:
    alike:
      - "{ref}，比照{other}眼下的结论办，那条做它就做，否则不做；以后各论各的。"
      - "{other}此刻算不算通过，{ref}就同样处理，今后两条不联动。"
    handover: ["<我要去支援别的项目了|分工有调整>，从这条消息起改由{heir}拍板，已有的决定不变。"]
    ~handover: ["<这几天我忙|我下周出差>，请{heir}帮忙收集意见，拍板的人不变。"]
    ~wait:
      - "{ref}，<要是压测能过，我也许会有新的想法，到时再说|是不是已经批了？谁帮我查一下>。"
      - "<客户|销售>希望我们采纳{ref}，我只是转达。"
      - "{ref}要不要变，我还在想，现状先不动。"
      - "<测试组|运维>说{ref}不做为好，我听到了，今天不下结论。"
      - "{ref}，{proof}我贴到项目页了，只供参考。"
      - "谁有空估一下{ref}的工作量？只是估，不代表做或不做。"
  texts:
    entry: "- {date} {weekday} {time} | {who} | {text}\n"
    guide: |
      # 变更讨论记录
      提议只有经当时的拍板人同意才生效，以最后一次这样的决定为准；其他人的意见不算决定。“第几条”按各人自己提出改动的先后数。一周从周一算起。
    leads:
      second_thoughts: [我上回的话说早了, 想了一晚上，我改主意了, 情况跟我上次表态时不一样了, 我得改口]
      dissent: [前面的意见我看到了，不敢苟同, 这里我要唱个反调, 我跟前面那位看法不一样]
      involved: [这块代码我熟, 上线以后值班的是我, 客户那边是我在对接, 这块的来龙去脉我清楚]
      yes_after_all: [本想留到下一版, 虽然有人反对, 风险是不小, 起初我觉得多此一举]
      no_after_all: [看着是可行, 虽然支持的人不少, 本来都想排进去了, 起初我挺喜欢这个主意]
    reasons:
      "yes": ["看了{proof}，值得", "{proof}摆在那儿，拖不得", "从{proof}看，代价比我想的小"]
      "no": ["看了{proof}，代价太大", "{proof}撑不起这个改动", "从{proof}看，受益的没几家"]
      either: ["{proof}我过了一遍", 和业务对过了, "刚拿到{proof}", 跟测试组聊了半小时]
en:
  chair: "The final say is at first with: "
  names: ["what {who} proposed {when}", "proposal no. {nth} from {who}"]
  latest: ["the latest proposal from {who}"]
  verdicts:
    "yes":
      curt: [build it, it ships, in it goes, this one is a yes]
      formal: [I am adopting it, I can find no reason to refuse and so it is agreed, it belongs in this release, I disagree with dropping it and it is in]
      chatty: [let's have it, no more waiting so get coding, we'd be daft not to and so we will, count it in]
    "no":
      curt: [cut it, not in this release, out it goes, we keep to the spec]
      formal: [I am shelving it, I accept the thinking but not the change, the specification stays as written, I side with those who would drop it]
      chatty: [let's not, no more waiting because it's dead, we'd be daft to and so we won't, count it out]
  say:
    alike:
      - "Treat {ref} as {other} stands today, in if that is in and otherwise out. They are not tied after this."
      - "Whether or not {other} is approved right now, the same goes for {ref}; from here on each is on its own."
    handover: ["<I am needed on another project|Roles have changed>, so from this message on {heir} has the final say. Earlier decisions stand."]
    ~handover: ["<I am busy this week|I am travelling>, so {heir} will collect comments. The final say does not move."]
    ~wait:
      - "On {ref}: <I might think again after the load test, we shall see|was that signed off? Could someone check>."
      - "<The customer|Sales> would like us to adopt {ref}. I am only passing that on."
      - "I am still wondering about {ref}. Nothing changes for now."
      - "<QA|Operations> says we should drop {ref}. Noted, with no decision today."
      - "For {ref}, I have put {proof} on the project page, for information only."
      - "Could someone size {ref}? An estimate is neither a yes nor a no."
  texts:
    entry: "- {date} {weekday} {time} | {who} | {text}\n"
    guide: |
      # Change discussion
      A proposal binds only if whoever has the final say at the time agrees to it, and the last such decision stands. Other people's views decide nothing. Each person's proposals are numbered from 1, in the order made. Weeks begin on Monday.
    leads:
      second_thoughts: [I spoke too soon last time, I have slept on it and changed my mind, things have moved since my last answer]
      dissent: [I have seen the earlier reply and I differ, I am going to be awkward here, I read this differently from my colleague]
      involved: [I know this code well, I am the one who gets paged for it, I talk to the customers concerned]
      yes_after_all: [I meant to leave it for a later release, there have been objections, the risk is not small]
      no_after_all: [it looks workable, it has plenty of support, I had all but scheduled it]
    reasons:
      "yes": ["going by {proof}, it is worth the trouble", "after seeing {proof} I would not put it off", "to judge from {proof}, it costs less than I feared"]
      "no": ["going by {proof}, it costs too much", "I see no case for it in {proof}", "to judge from {proof}, hardly anyone would gain"]
      either: ["I have been through {proof}", I have talked to the business, "I have just got hold of {proof}", I had half an hour with QA]
