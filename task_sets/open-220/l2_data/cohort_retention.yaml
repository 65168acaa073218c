log: desks
zh:
  desks: {客户端组: [slow, crossed], 账号组: [staff]}
  remit: 各构建上报得对不对，由客户端组认定；账号是不是员工的，由账号组认定。
  say:
    slow:
      - "{build} 的时间基准写错了，每条事件都比实际发生早记了 {hours} 小时。"
      - "凡是 {build} 报上来的，用户真正操作是在 ts 之后 {hours} 小时。"
      - "拿 {build} 当面点了一下，入库的时间比手表慢整整 {hours} 小时，这个构建条条如此。"
    ~slow:
      - "{build} 的上传队列堵过，事件晚到 {hours} 小时，带的仍是操作当时的时间。"
      - "{build} 的“关于”页面把时间显示早了 {hours} 小时，埋点不走那段代码。"
      - "{build} 的崩溃报告时间差了 {hours} 小时，那是另一条通道，事件的 ts 没问题。"
    crossed:
      - "{build} 的两个枚举写反了：后台同步报成了编辑，编辑报成了同步。"
      - "在 {build} 上手动改文档，日志里出来的是 sync；放着让它自己同步，反倒出 edit。"
      - "难怪 {build} 的用户半夜都在“编辑”：它把 edit 和 sync 两个名字对调了。"
    ~crossed:
      - "{build} 的编辑和同步两个图标放反了，上报的仍是实际执行的动作。"
      - "{build} 在内测时把 edit 和 sync 写反过，发给用户之前就改好了。"
    staff:
      - "{account} 看着像普通用户，其实是<测试|设计>同事自己注册的，没打标。"
      - "{account} 不是外面的人，号主去年就在我们这儿上班了。"
      - "{account} 是我们自己运营同事的小号，注册时用了私人邮箱。"
    ~staff:
      - "{account} 报问题勤得像测试同事，一问是客户那边的员工。"
      - "{account} 的号主来我们这儿面试过，最后没入职。"
  texts:
    proof:
      slow: [这个构建的原始报文, 网关的接收日志, 真机复现的记录]
      crossed: [埋点代码的提交记录, 抓包结果, 真机复现的记录]
      staff: [员工花名册, 注册邮箱和登录网段, 人事的回信]
    shop_talk:
      - 看板今天换了配色，别以为是数据变了。 // 吓我一跳。
      - 测试机柜里那台旧平板是谁借走的？ // 我，充上电就还。
      - 下个版本的埋点评审，材料我放项目页了。
en:
  desks: {Clients: [slow, crossed], Accounts: [staff]}
  remit: Clients decides what each build misreports. Accounts decides who is staff.
  say:
    slow:
      - "{build} has a bad time base, and stamps every event {hours} hours before it happened."
      - "For anything from {build}, the user really acted {hours} hours after ts."
      - "I tapped away on {build} with a watch in hand. Everything it logs is {hours} hours behind the truth."
    ~slow:
      - "{build} had a blocked upload queue. Events came {hours} hours late, bearing the time of the action."
      - "The About page of {build} shows a time {hours} hours early. Tracking does not use that code."
      - "Crash reports from {build} are {hours} hours out. They travel separately, and its events are timed correctly."
    crossed:
      - "Two constants are transposed in {build}: background syncs go out as edits, and edits as syncs."
      - "Change a document on {build} and the log says sync; leave it to sync itself and the log says edit."
      - "No wonder people on {build} edit all night: it has swapped the names edit and sync."
    ~crossed:
      - "The edit and sync icons are transposed in {build}. It logs whichever action really ran."
      - "{build} had edit and sync the wrong way round in testing, mended before any user got it."
    staff:
      - "{account} looks like a customer, but one of our <testers|designers> opened it and never tagged it."
      - "{account} is no outsider. Its owner has been on our payroll since last year."
      - "{account} is a spare that one of our own marketing people opened with a private address."
    ~staff:
      - "{account} files bugs like one of our testers, and turns out to be on a customer's staff."
      - "The owner of {account} interviewed with us and took a job elsewhere."
  texts:
    proof:
      slow: [the raw payloads of that build, the gateway logs, a replay on a test phone]
      crossed: [the tracking code's history, a packet capture, a replay on a test phone]
      staff: [the staff directory, the sign-in history, the reply from HR]
    shop_talk:
      - The dashboard has new colours. The numbers have not moved. // You had me worried.
      - Who has the old tablet from the device cupboard? // Me. Back once it has charged.
      - Slides for the next release's tracking review are on the project page.
