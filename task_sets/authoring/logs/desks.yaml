zh:
  self: 我
  names: ["{who}{when}提的那件事", "{who}{when}的留言", "{who}{when}反映的情况", "{who}{when}发的那条"]
  verdicts:
    "yes":
      curt: [确有其事, 照着改, 不是误报, 此条作数, 没说错]
      formal: [所述情况可以认定, 应当据此更正, 该条不存在不实之处, 原记录不宜再沿用, 没有理由不予采信]
      chatty: [还真是这么回事, 人家说得一点不差, 不认也得认, 该改的是咱们的底账, 要说它不作数，我可不答应]
    "no":
      curt: [查无此事, 别照它改, 这条说错了, 当它没发过, 此条不实]
      formal: [所述情况难以认定, 应当维持原记录, 该条不能作为更正的依据, 原记录并无不当, 没有理由予以采信]
      chatty: [压根没这回事, 是虚惊一场, 咱们的底账这回是被冤枉了, 原来怎么记的还怎么记, 要照它去改，我可不答应]
  say:
    withdraw:
      - "{ref}是我自己<看错了|没核清楚就发了>，撤回，仍按原记录。"
      - "重新对了{proof}，{ref}不成立，<抱歉添乱了|请大家别照着改>。"
    ~wait:
      - "{ref}，{proof}我<放进档案柜了|扫描存到共享盘了>，要看的自己取。这里只说存放，不是表态。"
      - "有人来问{ref}是否属实，我请他自己翻留言，没有另作答复。"
      - "{ref}已经抄进台账，如果有新的意见，我会另发。"
      - "下次例会也许会议到{ref}，是确认还是撤销，今天不谈。"
      - "{ref}涉及的{proof}是谁借走了？<用完请放回原处|我要编页码>。"
      - "<内审|新来的同事>想拿{ref}当案例看看，我把留言原样转过去了，没加意见。"
      - "{ref}，{proof}的复印件<有点糊|缺个页码>，归档前我再印一份，与结论无关。"
  texts:
    entry: "[{date} {weekday} {time}] {who}\n{text}\n\n"
    seat: "- {who}: {desk}\n"
    moved: "- {who}: {desk} ({day} 起改在此部门)\n"
    staff: [郭岩, 唐薇, 梁峥, 宋琳, 罗斌, 高洁, 程砺, 袁芳, 邓凯, 彭湃, 蔡颖, 贾楠, 丁锐, 叶蓁]
    guide: |
      # 工作留言
      留言中成立的更正尚未录入系统，与其他资料不一致的，以留言为准。
      {remit}
      主管部门明确作出的认定即成立；其他人所说的，经主管部门确认才成立。经手过的同事都可以发表看法，但只有主管部门的话算数，该部门的任何一人都代表本部门。主管部门对同一条留言先后表态不一的，不论是否出自同一人，以最后一次明确的肯定或否定为准。人员所属部门以留言当日为准。一周从周一算起。
en:
  self: I
  names: ["what {who} raised {when}", "the point {who} made {when}", "the note {who} left {when}", "what {who} reported {when}"]
  verdicts:
    "yes":
      curt: [it holds, apply it, no false alarm, the files are wrong here, it is so]
      formal: [it may be treated as established, the record should be amended accordingly, I see no ground for doubting it, the old entry can no longer be relied on, it would be wrong to disregard it]
      chatty: [it's spot on, there's no getting round it, it's our files that need mending, nobody was imagining things, I can't say it's wrong because it isn't]
    "no":
      curt: [it does not hold, leave the files alone, the note is mistaken, treat it as never sent, just a false alarm]
      formal: [it cannot be treated as established, the record should stay as it is, I see no ground for acting on it, the old entry was right all along, it would be wrong to rely on it]
      chatty: [it's a red herring, there's nothing in it after all, our files are innocent for once, it was a scare and no more, I can't say it's right because it isn't]
  say:
    withdraw:
      - "Please strike {ref}. <I misread it|I wrote before I had checked>, and the files were right."
      - "Having gone back to {proof}, I withdraw {ref}. <Sorry for the noise|Change nothing>."
    ~wait:
      - "For {ref}, I have put {proof} <in the cabinet|on the shared drive>. I mention it only so that you know where to look."
      - "Someone asked whether {ref} is confirmed. I sent them to this log and added nothing."
      - "I have copied {ref} into the day book. If I have anything to add I will write again."
      - "The next meeting may get to {ref}. I am neither confirming nor withdrawing anything today."
      - "Who has borrowed {proof} for {ref}? <I only want to number the pages|The folder is empty>."
      - "<Internal audit|Our new starter> asked to see {ref} as an example. I sent it on without comment."
  texts:
    entry: "[{date} {weekday} {time}] {who}\n{text}\n\n"
    seat: "- {who}: {desk}\n"
    moved: "- {who}: {desk} ({day} onwards, having moved desk)\n"
    staff: [Odile Varga, Tomas Quill, Ruth Abara, Sami Ito, Wanda Roos, Yusuf Teague, Bea Sorley, Ivo Prance, Noor Latif, Colm Dace, Zora Pike, Emeka Rudd]
    guide: |
      # Message log
      Corrections that stand here have not been entered anywhere else, and they override the other files.
      {remit}
      A definite finding by the desk in charge stands. Anyone else's stands only once that desk confirms it. Colleagues who know a case may give a view, but only that desk's word counts, and any of its members speaks for it. If it speaks on a message more than once, through one member or several, its last clear yes or no decides. People speak for the desk that they belong to on the day. Weeks begin on Monday.
