zh:
  lang: zh
  places: [冷库, 空压站, 一号车间, 二号车间, 食堂, 水泵房]
  days: ["今天 {}", "昨天 {}", "前天 {}"]
  say:
    swap:
      - "{place}的旧表屏幕花了，{at} 拆下，新表从 {start} 起走，倍率 {factor}。"
      - "补记：{at} 给{place}上了一块新的，倍率按 {factor}，装上时字轮停在 {start}。"
    ~swap:
      - "{place}的旧表屏幕花了，约了 {at} 拆，新表起码 {start}、倍率 {factor}，到场没让停电，又带回来了。"
      - "补记：{at} 给{place}领了一块备用表，倍率 {factor}，字轮停在 {start}，先锁在柜里。"
    ratio:
      - "{place}的表没动，只在 {at} 换了互感器，往后走一个字算 {factor} 度。"
      - "{at} 改了{place}的互感器抽头，台账上的倍率没人改，应该是 {factor} 了。"
    ~ratio:
      - "{at} 看了{place}的互感器，要是换一组，走一个字就算 {factor} 度，等明年预算。"
      - "{at} 撕掉了{place}柜门上写着倍率 {factor} 的旧标签，那是上一任租户的。"
    frozen:
      - "{place}的模块卡住了，从 {at} 到 {until} 报的都是卡住前的那个数。"
      - "{place}并没有停工，{at} 至 {until} 上来的数是缓存里的，不是现抄的。"
    ~frozen:
      - "{place}的值班大屏卡住了，从 {at} 到 {until} 一直显示同一个数，后台采集没事。"
      - "怀疑{place}在 {at} 至 {until} 报的是缓存，查了模块日志，不是那么回事。"
    moved:
      - "{who}在 {day} 记的那条，别的都对，就是地方写岔了，是{place}。"
      - "对了派工单，{day} {who}说的那块表其实装在{place}。"
    ~moved:
      - "{who}在 {day} 记的那条，有人说其实是{place}，对了派工单，原来写的没错。"
      - "{day} {who}说的那件事，回头也该去{place}看看有没有同样的问题。"
    struck:
      - "{who}在 {day} 记的那条是隔壁厂区的活，抄错本子了。"
      - "问过了，{day} {who}写的那件事是照着培训例题誊的，现场并没有发生。"
en:
  lang: en
  places: [cold store, compressor house, east shop, west shop, canteen, pump room]
  days: ["{} today", "{} yesterday", "{} the day before yesterday"]
  say:
    swap:
      - "The display had failed in the {place}, so the meter came out at {at}. Its successor began at {start}, times {factor}."
      - "Late entry: a new unit went into the {place} at {at}, multiplier {factor}, showing {start} when fitted."
    ~swap:
      - "The meter in the {place} was to come out at {at} for one at {start}, times {factor}. They would not cut the power, so I took it back."
      - "Late entry: drew a spare for the {place} at {at}, multiplier {factor}, showing {start}. It is in the locker."
    ratio:
      - "Left the meter alone in the {place} and changed only the transformers, at {at}. One count is now {factor} kWh."
      - "Moved the transformer tap in the {place} at {at}. Nobody has updated the list, which should say {factor}."
    ~ratio:
      - "Looked at the transformers in the {place} at {at}. With new ones a count would be {factor} kWh; next year, perhaps."
      - "Peeled a label saying times {factor} off the cabinet in the {place} at {at}. It was the last tenant's."
    frozen:
      - "The modem hung in the {place}, and from {at} to {until} it kept sending the last figure it had."
      - "The {place} did not stop work. What came in from {at} to {until} was out of the cache."
    ~frozen:
      - "The wall screen hung in the {place}, and from {at} to {until} it kept showing one figure. Collection was fine."
      - "I suspected that the {place} sent cached values from {at} to {until}. The modem's log says not."
    moved:
      - "All is right in what {who} noted on {day} but the location. Read {place}."
      - "By the job sheet, the meter that {who} wrote about on {day} is really the one in the {place}."
    ~moved:
      - "Some say that what {who} noted on {day} was really the {place}. By the job sheet it was right as written."
      - "After what {who} noted on {day}, someone should look for the same thing in the {place}."
    struck:
      - "What {who} noted on {day} was a job at the site next door. Wrong notebook."
      - "I asked, and the entry by {who} on {day} was copied from a training exercise. Nothing happened here."
