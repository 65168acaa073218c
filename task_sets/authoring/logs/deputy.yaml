zh:
  self: 我
  names: ["{who}{when}提的那件事", "{who}{when}报上来的那条", "{who}{when}提的申请"]
  verdicts:
    "yes":
      curt: [准了, 照提的办, 放行, 不卡了, 我这儿过了]
      formal: [同意按所提意见办理, 我找不出不同意的理由, 可以执行，无须再议, 对此我不持异议, 不应驳回，请落实]
      chatty: [那就改吧, 这个头我点了, 别等了，动手吧, 我不拦着，办吧, 不批说不过去，批]
    "no":
      curt: [不批，别动, 否了, 维持原样, 到我这儿是不行, 此事作罢]
      formal: [恕难同意, 我找不出可以同意的理由, 不予执行，无须再议, 仍以原记录为准, 应予退回，请勿改动]
      chatty: [还是别改了, 这个头我点不了, 别等了，没戏, 这回我得拦下, 批了说不过去，算了]
  say:
    away: ["我 {start} 至 {end} 休假（含首尾），仅这几天，归我定的事由{who}全权代定。"]
    fix:
      - "更正{ref}：里面的 {old} 是我写错了，应为 {new}。"
      - "{ref}<手滑了|抄错了一处>，{old} 请读作 {new}，其余不变。"
    if:
      - "{ref}，只要{who}核实无误就算我同意，不必再问我。"
      - "{ref}，麻烦{who}<查一下|对一对>：属实就办，查实之前不动。"
      - "{ref}我<没空细看|手头没有材料>，以{who}的核对为准，对得上即视为批准。"
    "true":
      - "{ref}我<查完了|核过了|逐项对过了>，<没有哪一处对不上|情况属实|一处不差>。"
      - "原以为{ref}有出入，对完{proof}，是我多虑了。"
      - "{proof}拿到了，{ref}<说的都对|经得起查>。"
    ~true:
      - "{ref}我<查完了|核过了|逐项对过了>，<要说属实恐怕不行，有两处对不上|头一项就不符>。"
      - "{ref}还没查到{proof}，眼下没法说它无误。"
      - "原以为{ref}不会有出入，对完{proof}，是我想简单了。"
    ~wait:
      - "{ref}收到了，看着有道理，容我<查完|看过材料>再定。"
      - "{ref}，别把“已阅”当成批了，我还没表态。"
      - "今天又有人问起{ref}，{proof}还在我桌上。"
      - "{ref}，谁把{proof}发我一份？看了再说。"
      - "{ref}<排在我下一批里|我记着呢>，批不批都会在群里讲。"
  texts:
    entry: "[{date} {weekday} {time}] {who}: {text}\n"
    guide: |
      # 工作群记录
      群里提出的事项，经有权确定的人同意后优先于各台账和原始记录，否则一律照原记录办。
      谁都可以发表意见，但只有发言当天有权确定的人说了算；先后多次表态的（含代班期间的），以最后一次为准。附条件的同意，须由被点名的人核实无误才算数。一周从周一算起。
      - {0}：{2}
      - {1}：{3}
en:
  self: I
  names: ["what {who} raised {when}", "the request {who} made {when}", "the item {who} sent in {when}"]
  verdicts:
    "yes":
      curt: [go ahead, passed by me, make the change, no objection, green light]
      formal: [it has my approval, I can find no reason to turn it down, please proceed as put, I shall not stand in its way, it would be wrong to refuse and so I consent]
      chatty: [it has my blessing, let's just do it, consider it signed, you won't hear a no from me so carry on, I'm sold]
    "no":
      curt: [not happening, change nothing, it stops with me, refused by me, red light]
      formal: [I must withhold approval, I can find no reason to let it through, the records are to stand, I am obliged to decline, it would be wrong to consent and I do not]
      chatty: [let's leave things be, I'm not buying it, consider it binned, you won't hear a yes from me, it's a thumbs down]
  say:
    away: ["I am off from {start} to {end} inclusive. On those days only, {who} decides in my place."]
    fix:
      - "Correcting {ref}: where I typed {old}, read {new}."
      - "<Fat fingers|A copying slip> in {ref}. For {old} read {new}; the rest is unchanged."
    if:
      - "Count me as agreeing to {ref} provided {who} finds it accurate."
      - "Would {who} <check|look into> {ref}? If it is borne out, go ahead, and not before."
      - "I <have no time for|lack the papers on> {ref}. It is approved if and when {who} vouches for it."
    "true":
      - "Finished checking {ref}, and <there is nothing that fails to match|it is right in every detail>."
      - "I suspected a slip in {ref}, but after reading {proof} I was worrying for nothing."
      - "With {proof} in front of me, I can vouch for {ref}."
    ~true:
      - "Finished checking {ref}. <I wish I could call it accurate, but two things are off|The very first figure is out>."
      - "Still no sign of {proof} for {ref}, so I cannot vouch for it."
      - "I expected no slip in {ref}, but after reading {proof} I was too hopeful."
    ~wait:
      - "Got {ref}. Sounds right, but let me look before I decide."
      - 'Please do not take "seen" for "approved" on {ref}.'
      - "I was asked again about {ref}. It is <on my desk|in my next pile>."
      - "Could someone send me {proof} for {ref}? No view until then."
  texts:
    entry: "[{date} {weekday} {time}] {who}: {text}\n"
    guide: |
      # Team chat
      A matter raised here overrides the records once the person entitled to decide it agrees. Otherwise the records stand. Anyone may give a view, but only the person entitled on the day decides, and the last such word counts, a stand-in's included. A conditional yes counts only once the person that it names finds the matter accurate. Weeks begin on Monday.
      - {0}: {2}
      - {1}: {3}
