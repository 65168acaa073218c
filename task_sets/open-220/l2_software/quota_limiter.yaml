log: chair
zh:
  say:
    renew: ["客户端重试拖得久，我提一条：返回 replay 时给该 key 续期，ttl（包括退还的时限，如有）从这次重放重新起算；用户次数仍按原放行时刻算。"]
    loose: ["有客户换账号重发同一请求，建议：判断重放时不再比较 user，cost 相同即为 replay。"]
    ticks: ["为了跟老网关的行为对齐，想改成：令牌不再连续补充，改为全局时钟每到 period 的整数倍时一次补入 refill 个。"]
    cold: ["新租户一上来就打满，建议：租户的桶在其第一个事件（不论类型和结论）被处理时才建立，起始只有 capacity 的一半（向下取整）。"]
    heavy: ["大请求太占后端，我提一条：cost 不低于 5 的请求放行一次按两次计，剩余次数不足两次即为次数已满。其他条款对次数的豁免或撤销（如有）照旧，两次一并处理。"]
    order: ["告警想先看到租户级的问题，建议：用户次数已满且令牌也不足时，结论改报 tenant。"]
    fine: ["乱用 key 的调用方得有点代价，提议：结论为 mismatch 时从桶里罚扣 1 个令牌，不足 1 个则扣到零。"]
    fixed: ["滑动窗口太吃内存，想改成：用户次数改按固定窗口计：全局时钟每到 window 的整数倍就清零。"]
    stale: ["积压的旧消息会搅乱判定，建议：at 比当前时钟早 100 毫秒以上（不含 100）的事件，不论类型，先于一切判定返回 [\"stale\", null]，此外视同没有出现过。"]
  texts:
    proof:
      renew: [重试日志]
      loose: [mismatch 的样本]
      ticks: [新老网关的对比]
      cold: [新租户的流量曲线]
      heavy: [后端的负载数据]
      order: [告警记录]
      fine: [调用方的错误统计]
      fixed: [内存监控]
      stale: [队列延迟的统计]
    shop_talk:
      - CI 又排队了，急的先在本地跑。 // 是我那个大任务占着，马上停。
      - 测试环境的证书今天换过，报错的重新拉一下配置。
      - 谁的分支叫 tmp2？没人认我就删了。 // 别删，是我的。
en:
  say:
    renew: ["Clients retry for a long time, so here is a proposal. A replay renews its key, so that ttl counts from the replay. The user's window still goes by the admission."]
    loose: ["One customer resends from a second account. Stop comparing users for a replay: the same cost is enough."]
    ticks: ["I would like to match the old gateway. Tokens no longer trickle in. All `refill` of them arrive whenever the clock reaches a multiple of period."]
    cold: ["New tenants arrive with a burst, so I suggest this. A tenant's bucket comes into being when its first event is handled, whatever the verdict, holding half of capacity, rounded down."]
    heavy: ["Big requests hurt the back end. A request costing 5 or more counts as two admissions, and its user is at the limit unless both fit. Any exemption from the limit still applies."]
    order: ["Alerting wants tenant trouble shown first. When the user is at the limit and tokens are short too, the verdict is tenant."]
    fine: ["Misusing a key should cost something. A mismatch costs the bucket one token, or whatever it holds if that is less."]
    fixed: ["Sliding windows use too much memory. Count a user's admissions in fixed windows, cleared whenever the clock reaches a multiple of window."]
    stale: ["Old messages from a backlog muddy the verdicts. An event more than 100 ms behind the clock gets [\"stale\", null] ahead of every other test, and is otherwise as if it had never come."]
  texts:
    proof:
      renew: [the retry logs]
      loose: [the sample of mismatches]
      ticks: [the comparison with the old gateway]
      cold: [the traffic of new tenants]
      heavy: [the back-end load]
      order: [the alert history]
      fine: [the callers' error rates]
      fixed: [the memory graphs]
      stale: [the queue delays]
    shop_talk:
      - CI is queueing again. // That is my big job. Killing it now.
      - The staging certificate was renewed today, so pull the config if you see errors.
      - Whose branch is tmp2? Going once. // Mine, spare it.
