# A question `X` suspects the flaw X. `not X` puts the opposite, so that yes and no change places.
zh:
  head: "# 与作者的往来邮件\n"
  team: 综述组
  say:
    chosen: ["<我们听说|据苗圃的人讲>，{ref}抽签之后又让种植户自己挑了组，是这样吗？"]
    not chosen: ["<请确认|我们的理解是>：{ref}的分组完全照随机结果执行，没有人自己挑组。"]
    early: ["苗圃台账上有{n}株分组前就已枯死。<我们怀疑|看起来>它们被算进了{ref}对照组的株数和枯死数，请核实。"]
    not early: ["分组前就枯死的那{n}株原定进对照组，<想必|我们推测>{ref}的各项计数都已把它们剔除了，请核实。"]
    idle: ["{ref}所报的观察期，<似乎|恐怕>把施用菌剂前的{n}周缓苗期也算在内了，请核实。"]
    not idle: ["{ref}在施用菌剂前有{n}周缓苗期，<我们认为|按我们的读法>它不在所报的观察期之内，请核实。"]
    agree:
      - "你们{on}的来信，<说得没错|我查了原始记录，确如所言|所说的我无从否认>。"
      - "<起初我以为你们弄错了|同事说不是那么回事>，可翻出记录一看，{on}信里的说法是对的。"
      - "{on}那封信里的判断，<挑不出毛病|与实情并无出入>。"
    deny:
      - "你们{on}的来信，<说的与实情不符|推测合乎常理，实际却正相反|所说的我不能认同，记录上不是这样>。"
      - "<起初我以为你们说对了|同事说确有其事>，可翻出记录一看，{on}信里的说法站不住。"
    unsay: ["关于{on}的来信，<我之前若有答复，请都不要作数，记录找不到了|我手头的记录不可靠，此前如有表态一概收回>。"]
    ~agree:
      - "你们{on}的来信，<也许说得没错，容我查过再答|问得很对路，我已转给苗圃去查>。"
      - "{on}的信收到了。<别的试验里确有这种情形|是否与实情不符，这封信里我先不表态>，这一篇今天没来得及查。"
en:
  head: "# Correspondence with authors\n"
  team: Review team
  say:
    chosen: ["<We hear|Nursery staff say> that after the draw in {ref}, growers picked their own groups. Is that so?"]
    not chosen: ["<Please confirm|We understand> that {ref} kept strictly to the random draw, with nobody picking a group."]
    early: ["The nursery log has {n} seedlings dead before allocation. <We suspect|It appears> that {ref} counts them among its controls and their deaths. Please check."]
    not early: ["{n} seedlings meant as controls died before allocation. <We presume|We take it> that {ref} leaves them out of every count. Please check."]
    idle: ["The follow-up reported in {ref} <seems|appears> to take in the {n} weeks of settling before inoculation. Please check."]
    not idle: ["{ref} had {n} weeks of settling before inoculation, which <we believe|as we read it> lie outside the reported follow-up. Please check."]
    agree:
      - "Your letter of {on} <has it right|matches the notebooks|says nothing that I can deny>."
      - "<I first thought you were mistaken|A colleague said it was not so>, but the records bear out what you wrote on {on}."
      - "I <can find no fault with|cannot dispute> what you put to us on {on}."
    deny:
      - "Your letter of {on} <does not match the facts|makes a fair guess, but the reverse is true|says something that the notebooks contradict>."
      - "<I first thought you were right|A colleague said it was so>, but the records tell against what you wrote on {on}."
    unsay: ["On your letter of {on}: <disregard any answer I gave, as the notebooks are lost|my records are unreliable, and I take back anything I have said>."]
    ~agree:
      - "Your letter of {on} <may well have it right, but let me check first|asks the right question, and I have passed it to the nursery>."
      - "I have yours of {on}. <That did happen in other trials|Whether it is wrong I will not say here>, and I had no time to look at this one today."
