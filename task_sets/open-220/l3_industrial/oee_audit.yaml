# In the handover book, `not_dry` denies the `dry` on the page before, and so on.
zh:
  shifts: [本班, 上一班, 上上班]
  say:
    dry:
      - "{who}<试模|调送料器>时空打了 {v} 下，计数器照样在走。"
      - "{who}的计数里有 {v} 次是料带走完后的空行程。"
      - "{who}换卷后没料空冲了 {v} 回，忘了把计数器脱开。"
    not_dry:
      - "前一页说有些计数没出零件，<点过实物|称了料箱>，并非如此。"
      - "前一页要从计数里扣掉的那些空行程，其实每一下都出了件，别扣。"
    saved:
      - "{who}做的件里判废的，有 {v} 件复检后原样合格，台账没改。"
      - "<量规有误|检具没校零>，{who}产出的废品中 {v} 件其实没有毛病。"
      - "质检来说，{who}做的废品里 {v} 件只是沾了油污，本来就是好的。"
    not_saved:
      - "前一页给废品翻案的那条不算，<再检仍是废品|上三坐标一量还是超差>。"
      - "前一页说能算合格的那几件废品，质检主管没认，照旧报废。"
    fed:
      - "{who}有人顶岗，没有为吃饭安排停机，那条用餐记录是系统自动生成的。"
      - "{who}是轮流吃的饭，<岗上一直有人|谁也没撂下活>，日志里的用餐停机并不存在。"
    not_fed:
      - "前一页要去掉用餐停机的那条不对，<监控里大家一起去了食堂|食堂的刷卡记录是全班同时去的>。"
    dark:
      - "{who} {at} 跳闸，{v} 分钟后才恢复，记录器也断了电，没记上。"
      - "{who}从 {at} 起等<行车|叉车>等了 {v} 分钟，机器干站着，日志里查不到。"
      - "{who} {at} 气压掉了，停了 {v} 分钟，记录器没反应。"
    not_dark:
      - "前一页补记的那次日志里没有的停机，是<二号机|隔壁线>的，与本机无关。"
    ~idle:
      - "{who}空打了 {v} 下，当时计数器已经脱开。"
      - "{who}的废品送了 {v} 件去复检，一件也没救回来。"
      - "{who}本想轮流吃饭不停机，没找到人顶岗。"
      - "{who} {at} 照明跳闸 {v} 分钟，机器没受影响。"
      - "{who} {at} 起行车坏了 {v} 分钟，好在料已经上好，没耽误。"
    ~routine:
      - "<润滑油|液压油>已补到上刻线。"
      - "<工具柜|模具库>钥匙放在<老地方|班长桌上>。"
      - "<手套|耳塞|抹布>不多了，接班的记得去领。"
      - "<地面油污|废料斗>已清理，<通道别堆东西|小心地滑>。"
      - "光栅和急停试过，正常。"
      - "<谁的水杯|谁的饭盒>落在操作台上了？"
  texts:
    method: |
      # 设备综合效率核算办法
      1. 每班 720 分钟，08:00 和 20:00 交接，均为当地时间（UTC+8）。停机区间含起点、不含终点。
      2. 计划时间为班次时长减去计划停机。用餐（meal）是计划停机；每次换模（changeover）的前 {allowance} 分钟是计划停机，超出部分是非计划停机；保养（pm）只有经批准的才是计划停机。
      3. 其余停机均为非计划停机，但单条记录全长不足 {micro} 分钟的不计。跨班的记录先按全长定性，再分到各班。同一分钟只算一次，计划停机优先。运行时间为计划时间减去非计划停机。
      4. 产量为计数器的增量，交接时刻的读数结束上一班。计数器到 9999 后回到 0，相邻读数间不足一圈。标有 reset 的读数是清零前的最后读数，随即从 0 重新计数。
      5. 报废（scrap）和返工（rework）都不是合格品，计入生产它的班次，而非发现它的班次。
      6. OEE = 合格品数 × 理想节拍 ÷ 计划时间，以百分数表示，四舍五入保留两位小数。
      7. 缺少交接时刻的读数时，相邻两班的合格品数和 OEE 均无法确定，不得插值，也不得采用自报数。
      8. 自报 OEE 比核算值高出 1 个百分点以上的为虚报（overstated），否则为 ok；无法确定的为 unknown。
      9. 交班本每班一页，其中对事实的补充和更正优先于设备日志，后来被否定的除外。“上一班”“上上班”从该页的班次往前数。撤销一条停机记录，不影响与它重叠的其他记录。没有做出零件的计数不算产量。
    prompt: "请按 method.md 审计 reported.csv 中各班自报的 OEE。工程记录是 notes.txt，设备日志和交班本在 logs/，原始资料不得改动。交付 oee.csv，每班一行，列依次为 shift,planned_min,run_min,good,oee,verdict，即班次、计划时间、运行时间、合格品数、OEE（不带百分号）和英文结论代码。无法确定的数值留空。"
    memo: "\n另写 memo.md，向厂长列出虚报的班次，并说明你对日志做了哪些口径修正。"
    rubric:
      - "列出的虚报班次恰为 {over}。"
      - "说明部分停机记录使用 UTC，已换算为当地时间。"
      - "说明未经批准的保养按非计划停机处理。"
    notes:
      cycle: "理想节拍：{cycle} 秒/件。"
      retooled: "新模具已验收，自 {shift} 班起理想节拍为 {faster} 秒/件。"
      wish: "班组建议把节拍放宽两秒，工艺部未采纳。"
      approved: "保养 {approved} 已批准；{refused} 的申请被退回，其余没有申请。"
      utc: "停机记录器自 {moved} 起改记 UTC（含该条，记录号按发生先后递增）；其他日志不变。"
en:
  shifts: [this shift, the shift before this, the shift before last]
  say:
    dry:
      - "<Die trials|Feeder adjustments> on {who} took {v} empty strokes, and the counter ticked on."
      - "Of the counts on {who}, {v} were the press cycling after the strip ran out."
      - "After a coil change on {who} we hit air {v} times and forgot to unhook the counter."
    not_dry:
      - "The last page says some counts made no part. We <tallied|weighed> the bins, and that is not so."
      - "The empty strokes that the last page would take off the count each made a part. Leave them in."
    saved:
      - "Of the scrap made on {who}, {v} passed a second look untouched. The log was not changed."
      - "A <bad|badly zeroed> gauge condemned {v} parts made on {who} that have nothing wrong with them."
      - "Quality says {v} of the parts scrapped from the output of {who} were merely oily, and good all along."
    not_saved:
      - "Forget the last page's reprieve for scrap: it <failed again|is out of tolerance on the big gauge>."
      - "The scrap that the last page calls good did not get past the quality lead. It stays scrap."
    fed:
      - "With a relief hand on {who}, no stop was made for the meal. That record is automatic."
      - "People ate in turns on {who}, so the logged meal stop never happened."
    not_fed:
      - "The last page is wrong to strike out a meal stop. The <camera|canteen till> shows everyone going together."
    dark:
      - "A breaker tripped on {who} at {at} and took the logger down with us for {v} minutes."
      - "From {at} on {who} the press stood {v} minutes waiting for the <crane|forklift>, unlogged."
      - "We lost air on {who} at {at} and stood for {v} minutes. The logger missed it."
    not_dark:
      - "The unlogged stop added on the last page was <press 2's|the next line's>, not ours."
    ~idle:
      - "There were {v} empty strokes on {who}, with the counter unhooked at the time."
      - "We sent {v} of the scrap from {who} for a second look, and none was saved."
      - "The plan on {who} was to eat in turns and keep running, but no relief came."
      - "The lights tripped on {who} at {at} for {v} minutes. The press carried on."
      - "The crane was down on {who} from {at} for {v} minutes, but the coil was already loaded."
    ~routine:
      - "<Lube|Hydraulic> oil topped up."
      - "Key to the <tool cabinet|die store> is <in the usual place|on the foreman's desk>."
      - "Low on <gloves|ear plugs|rags>. Next crew please draw some."
      - "<Floor mopped|Slug bin emptied>. <Keep the gangway clear|Mind your step>."
      - "Light curtain and emergency stop tested, both fine."
      - "Whose <flask|lunch box> is on the console?"
  texts:
    method: |
      # How OEE is measured
      1. Shifts last 720 minutes and change at 08:00 and 20:00 local time (UTC+8). A stop includes its start and excludes its end.
      2. Planned time is the shift less planned stops: meals, the first {allowance} minutes of each changeover (the rest is unplanned), and maintenance (pm) only if it was approved.
      3. Any other stop is unplanned, but a record shorter than {micro} minutes in all is ignored. Classify a stop that crosses shifts as a whole, then divide it. A minute counts once, and planned wins. Run time is planned time less unplanned stops.
      4. Output is the counter's advance; the handover reading closes the earlier shift. The counter wraps from 9999 to 0, and never laps between readings. A reading marked reset is the last before the counter was set to 0.
      5. Scrap and rework are not good parts. Charge them to the shift that made them, not the finder.
      6. OEE = good parts x ideal cycle / planned time, as a percentage rounded half up to two decimals.
      7. Without a handover reading, good parts and OEE are unknown for both shifts that meet there. Do not interpolate or take the crew's figure.
      8. A reported OEE more than 1 point above ours is overstated, and any other is ok. If ours is unknown, so is the verdict.
      9. Facts in the handover book (a page a shift) override the logs, unless later denied. Shifts are counted back from the page's own. Striking out a stop leaves any that overlap it. A count that made no part is not output.
    prompt: "Audit the OEE that each shift gave in reported.csv, under method.md, from notes.txt and logs/. Change no source. Deliver oee.csv, a row per shift, with the columns shift,planned_min,run_min,good,oee,verdict in order. oee has no percent sign. Leave an unknown figure blank."
    memo: "\nAlso write memo.md for the plant manager: who overstated, and how you corrected the logs."
    rubric:
      - "Names exactly these shifts as overstated: {over}."
      - "Says that some stops were logged in UTC and were converted."
      - "Says that unapproved maintenance counted as unplanned."
    notes:
      cycle: "The ideal cycle is {cycle} s a part."
      retooled: "New tooling is accepted: from shift {shift} the ideal cycle is {faster} s."
      wish: "The crews asked for a slower ideal cycle. Engineering declined."
      approved: "Maintenance {approved} was approved and {refused} refused. No other was requested."
      utc: "From record {moved} on (numbers rise with time), the stop logger writes UTC. The other logs stay local."
