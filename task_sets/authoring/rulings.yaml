zh:
  head: "# 变更讨论记录\n提议只有经当时的拍板人同意才生效，以其最后的决定为准；其他人的意见不算决定。起初由{chief}拍板。\n"
  names: ["{who}{on}提的那条", "{who}提的第{nth}条", "{who}最近提的那条"]
  say:
    propose: ["<我提一条|有个改动想请大家看看|建议这样调整|客户反馈之后，我想改成>：{text}"]
    agree:
      - "{ref}，<照办|就这么定了|我没有理由不批，做吧|不用再等了，落实吧>。"
      - "<想了一晚上|和业务对过了|虽然有人反对>，{ref}<还是要做|正式采纳|我批了>。"
      - "要说不做{ref}，我不同意，这次就得上。"
      - "{ref}<风险不小，不过值得，通过|本想留到下一版，算了，这一版就带上>。"
    refuse:
      - "{ref}，<不做|到此为止，维持原规格|这一版不带|不管之前怎么说的，现在作罢>。"
      - "{ref}<道理我同意，但不能批|看着可行，可惜代价太大，否了>。"
      - "有人主张放弃{ref}，我同意，就这么定。"
      - "<和业务对过了|想了一晚上>，{ref}还是<不改为好，按原规格来|拿掉吧>。"
    alike:
      - "{ref}，比照{other}眼下的结论办，那条做它就做，否则不做；以后各论各的。"
      - "{other}此刻算不算通过，{ref}就同样处理，今后两条不联动。"
    handover: ["<我要去别的项目了|分工有调整>，从这条消息起改由{heir}拍板，已有的决定不变。"]
    ~handover: ["<这几天我忙|我下周出差>，请{heir}帮忙收集意见，拍板的人不变。"]
    ~agree:
      - "{ref}，<要是压测能过，我也许会批，到时再说|是不是已经批了？谁帮我查一下>。"
      - "<客户|销售>希望{ref}正式采纳，我只是转达。"
    ~refuse:
      - "{ref}要不要拿掉，我还在想，现有结论先不动。"
      - "<测试组|运维>说{ref}不做为好，我听到了，今天不下结论。"
en:
  head: "# Change discussion\nA proposal binds only if whoever has the final say at the time agrees to it, and the last such decision stands. Other people's views decide nothing. At first {chief} has the final say.\n"
  names: ["what {who} proposed on {on}", "proposal no. {nth} from {who}", "the latest proposal from {who}"]
  say:
    propose: ["<One from me|Please look at this change|I suggest this|After a customer call, I would like this>: {text}"]
    agree:
      - "On {ref}: <go ahead|I can find no reason to refuse, so do it|no need to wait any longer, build it>."
      - "<Having slept on it|Despite the objections>, I am <adopting|signing off> {ref}."
      - "Drop {ref}? I do not agree. It ships."
      - "I meant to leave {ref} for a later release, but never mind, it goes in now."
    refuse:
      - "On {ref}: <not in this release|whatever was said before, it is off|we keep to the specification>."
      - "I agree with the thinking behind {ref}, <but the answer is no|yet it costs too much, so it is out>."
      - "Some want to abandon {ref}. Agreed, and that is settled."
      - "<Having slept on it|Despite the support>, I am <shelving|pulling> {ref}."
    alike:
      - "Treat {ref} as {other} stands today, in if that is in and otherwise out. They are not tied after this."
      - "Whether or not {other} is approved right now, the same goes for {ref}; from here on each is on its own."
    handover: ["<I am moving to another project|Roles have changed>, so from this message on {heir} has the final say. Earlier decisions stand."]
    ~handover: ["<I am busy this week|I am travelling>, so {heir} will collect comments. The final say does not move."]
    ~agree:
      - "On {ref}: <I might approve it if the load test passes, we shall see|was that signed off? Could someone check>."
      - "<The customer|Sales> would like us to adopt {ref}. I am only passing that on."
    ~refuse:
      - "I am still wondering about pulling {ref}. Nothing changes for now."
      - "<QA|Operations> says we should drop {ref}. Noted, with no decision today."
