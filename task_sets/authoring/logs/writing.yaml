# What all logs share. A verdict is a frame around the matter's name, a lead or a reason or both,
# and one of the policy's `verdicts`, whose words must occur in no other bank. A voice has as many
# closers as openers. In talk, " // " passes the word to a colleague.
zh:
  weekdays: [周一, 周二, 周三, 周四, 周五]
  when: {date: "{day}", days: [今天, 昨天, 前天], weeks: ["本{weekday}", "上{weekday}"]}
  voices:
    curt:
      openers: [简单说，, 插一句，, 记一下：, 长话短说，, 两句话：, 提一下，, 注意，]
      closers: [就这些。, 以上。, 先这样。, 有事找我。, 汇报完毕。, 不多说了。, 回头见。]
    formal:
      openers: [各位同事：, 各位好，, 说明一下：, 打扰各位，, 占用大家一点时间，, 向各位通报：, 诸位，]
      closers: [请知悉。, 谢谢。, 如有疑问请与我联系。, 辛苦各位。, 特此说明。, 感谢配合。, 相关材料可来我处查阅。]
    chatty:
      openers: [对了，, 刚忙完，, 趁我还记得，, 不好意思才腾出手，, 哎，, 刚开完会，, 差点忘了，]
      closers: [我先去忙了。, 辛苦啦。, 有空再细聊。, 手机打的字，将就看。, 我去倒杯水。, 多谢多谢。, 电话响了，先到这儿。]
  texts:
    then: ，
    frames:
      curt: ["{ref}：{why}，{verdict}。", "{ref}，{verdict}。", "{ref}，{why}。{verdict}。", "回{ref}。{why}，{verdict}。"]
      formal: ["关于{ref}，{why}，{verdict}。", "就{ref}答复如下：{why}，{verdict}。", "{ref}已阅。{why}，{verdict}。", "现回复{ref}。{why}。我的意见是：{verdict}。"]
      chatty: ["说回{ref}，{why}，{verdict}。", "{ref}还有人记得吧？{why}，{verdict}。", "翻到{ref}了，{why}，{verdict}。", "{ref}啊，{why}，所以{verdict}。"]
    leads:
      second_thoughts: [我上回的话说早了, 先前我看的是另一份材料, 我得改口, 上次是我看岔了行, 我之前的意见收回, 回去又想了想，跟我上次说的不一样]
      dissent: [前面的意见我看到了，不敢苟同, 我跟前面那位看法不一样, 这里我要唱个反调, 上一条回复恐怕没看全, 前面的回复先放一放]
      involved: [这事我也经手过, 正好有人问到我这儿, 这件事跟我手头的活有牵连, 当时我也在场, 我顺路去问了问, 这块的来龙去脉我清楚]
      yes_after_all: [本来是想否掉的, 起初我也不信, 有人劝我别理这条, 乍一看像是弄错了, 我原以为又是误报, 虽说改起来麻烦, 外面在传这条已经黄了]
      no_after_all: [本来都准备点头了, 乍一看很像那么回事, 有人催我赶紧认下来, 理由写得是挺充分, 我倒希望是真的, 外面在传这条已经过了, 类似的情况以前确实有过]
    reasons:
      "yes": ["{proof}调来看了，对得上", "拿{proof}逐项比过，没找出破绽", "{proof}跟留言里说的是一回事", "怀疑的几处，{proof}都解释得通", "有{proof}为证", "想从{proof}里挑点毛病，没挑出来"]
      "no": ["{proof}调来看了，对不上", "{proof}反映的是另一回事", "翻遍{proof}也找不到依据", "留言的人多半是把{proof}看串了", "{proof}恰恰说明原记录没错", "拿{proof}一比就露了馅"]
      either: ["{proof}我从头看了一遍", "刚拿到{proof}", "为这事专门去要了{proof}", 两边的人我都问过了, 跟经办人通了电话, "对着{proof}看了半天", 前后的记录都捋了一遍]
    small_talk:
      - 三楼的打印机又卡纸了，急用的先去二楼。 // 已经报修，师傅说下午来。
      - 谁把一把蓝色雨伞落在茶水间了？ // 我的我的，一会儿去拿。
      - 有人提议聚餐改吃火锅，大家没意见吧？ // 同意，就这么定了。
      - 共享盘快满了，各人把自己的临时文件清一清。 // 清了两个 G，全是去年的截图。
      - 老家寄来一箱橙子，放在前台，自己拿。 // 吃了，真甜。
      - 门禁卡要换新的了，记得去行政那儿登记。
      - 谁有多余的订书钉？ // 我抽屉里有，自己拿。
      - 内网今天是不是特别慢？ // 我这边也是，重新登录一下会好点。
      - 体检报告到了，在行政那儿，本人去领。
      - 我申请换显示器的单子被退回来了，说还没到年限。 // 我的去年也没批。
      - 地库出口在施工，开车的走东门。 // 难怪堵了十分钟。
      - 空调是谁调到这么低的？ // 不是我，我已经披上外套了。
      - 食堂新开的面档还不错，就是排队太久。
      - 邮箱密码又到期了，改完记得手机上也要重新登。 // 多谢提醒，我说怎么收不到信。
      - 窗台那盆绿萝是谁的？快干死了，我浇了点水。
      - 上回说的羽毛球场地没订上，那条通知作废。 // 可惜，拍子都买了。
      - 前台有个没写名字的快递，尾号 37，谁的？
      - 借走我计算器的那位，用完请还回来。 // 在我这儿，马上送过去。
en:
  weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday]
  when: {date: "on {day}", days: [today, yesterday], weeks: ["on {weekday} of this week", "on {weekday} of last week"]}
  voices:
    curt:
      openers: ["Quick one. ", "Briefly. ", "For the file. ", "Heads up. ", "FYI. ", "Two lines. ", "One thing. "]
      closers: [" That's all.", " Ta.", " Ring if stuck.", " Moving on.", " End of message.", " Thanks.", " Next."]
    formal:
      openers: ["Colleagues, a short note. ", "Dear all, one item. ", "Forgive the interruption. ", "A word, if I may. ", "For your attention. ", "Good day, everyone. ", "I shall be brief. "]
      closers: [" Thank you.", " Kind regards.", " Questions to me, please.", " With thanks to all concerned.", " The papers are in my office.", " Best wishes.", " I am happy to discuss."]
    chatty:
      openers: ["Oh, before I forget. ", "Sorry, only just surfaced. ", "Right, kettle's on. ", "Me again! ", "Just out of a meeting. ", "Hello, you lot. ", "Nearly forgot! "]
      closers: [" Cheers!", " Must dash.", " Typed on my phone, sorry.", " Back to the inbox.", " Phone's ringing, bye.", " Thanks a million.", " Off for a coffee."]
  texts:
    then: ". "
    frames:
      curt: ["Re {ref}: {why}. {verdict}.", "Re {ref}: {verdict}.", "{ref}. {why}. {verdict}.", "On {ref}: {why}. So, {verdict}."]
      formal: ["With regard to {ref}: {why}. {verdict}.", "I refer to {ref}. {why}. In short, {verdict}.", "I have now considered {ref}. {why}. {verdict}.", "This answers {ref}. {why}. My view is this: {verdict}."]
      chatty: ["Back to {ref}. {why}, and {verdict}.", "Remember {ref}? {why}. Anyway, {verdict}.", "Finally got to {ref}. {why}. {verdict}.", "So, about {ref}. {why}. Long story short, {verdict}."]
    leads:
      second_thoughts: [I spoke too soon last time, I was looking at the wrong papers before, I have to eat my words, I take back my earlier answer, I have slept on it and changed my mind]
      dissent: [I have seen the earlier reply and I differ, I read this differently from my colleague, the last reply may have missed something, I am going to be awkward here, set the previous answer aside for a moment]
      involved: [I had a hand in this one, someone has just asked me about it, it touches my own work, I was there at the time, I asked around while I was passing, I know the history here]
      yes_after_all: [I fully expected to throw it out, I did not believe it at first, I was urged to ignore it, at first sight it looks like a blunder, it is a nuisance to put right, rumour has it that this was turned down]
      no_after_all: [I was all set to nod it through, at first sight it looks right, I was urged to wave it through, it is well argued, I wish it were so, rumour has it that this was approved]
    reasons:
      "yes": ["I checked it against {proof} and everything tallies", "I tried to fault it from {proof} and could not", "the same story comes out of {proof}", "my doubts went once I saw {proof}", "there is nothing in {proof} to contradict it, and plenty in support"]
      "no": ["I checked it against {proof} and it does not tally", "quite another story comes out of {proof}", "I can find no basis for it in {proof}", "its author has misread {proof}", "one look at {proof} and it falls apart"]
      either: ["I have been through {proof} from the top", "I have just got hold of {proof}", "I sent for {proof} specially", I have heard both sides, I rang the people who dealt with it, "I spent an hour with {proof}"]
    small_talk:
      - The upstairs printer has jammed again. // Reported. They say someone will come after lunch.
      - Whose is the blue umbrella in the kitchen? // Mine, sorry. Coming for it.
      - There is a motion to make the team lunch a curry. Objections? // None. Approved with enthusiasm.
      - The shared drive is nearly full. Please clear out your own scratch files. // Two gigabytes of old screenshots gone.
      - Plums from my garden at reception. Help yourselves. // Had three. No regrets.
      - New door passes are coming, so do get your photo taken.
      - Anyone got spare staples? // Top drawer, my desk.
      - Is the intranet crawling for everyone, or only me? // Here too. Signing in again helps a bit.
      - My request for a new monitor has been rejected. Not old enough, apparently. // Same here last year.
      - The car park exit is being dug up. Use the east gate. // That explains the queue.
      - Who keeps turning the thermostat down? // Not guilty. I am in my coat.
      - The new soup place across the road is good, if you can stand the wait.
      - Mail passwords have expired again. Remember your phone as well. // Ah, that is why it went quiet.
      - I have watered the fern on the landing, whoever's it is.
      - I could not get the badminton court, so please disregard my poster. // Shame. I had bought a racket.
      - Would whoever borrowed my calculator bring it home? // Guilty. On my way.
