zh:
  self: 我
  "on": " 起改在此部门"
  staff: [郭岩, 唐薇, 梁峥, 宋琳, 罗斌, 高洁, 程砺, 袁芳, 邓凯]
  guide: |
    # 工作留言
    留言中成立的更正尚未录入系统，与其他资料不一致的，以留言为准。
    {remit}
    主管部门明确作出的认定即成立；其他人所说的，经主管部门确认才成立。主管部门对同一条留言先后表态不一的，以最后一次明确的肯定或否定为准。人员所属部门以留言当日为准。
  say:
    upheld:
      - "{who}在{when}<说|提>的那件事，<原件调来看过了|两边都问过了>，没有错，照此办理。"
      - "本想否掉{who}在{when}发的那条，<查完|对完材料>发现挑不出毛病，就按它来。"
      - "关于{who}在{when}的留言：不必再等别的材料，<认定属实|可以作数>。"
      - "有人说{who}在{when}发的那条不作数，这个说法不对，那条<有效|要执行>。"
      - "{who}在{when}反映的情况，最后查下来并非误报，请照着改。"
    overruled:
      - "{who}在{when}<说|提>的那件事，<原件调来看过了|两边都问过了>，是张冠李戴，不要照办。"
      - "本想按{who}在{when}发的那条办，<查完|对完材料>发现站不住，维持原记录。"
      - "关于{who}在{when}的留言：不必再等别的材料，<当它没发过|就此作罢>。"
      - "有人说{who}在{when}发的那条属实、要执行，这个说法不对，系统里原来的才对。"
      - "{who}在{when}反映的情况，最后查下来是一场误会。"
    ~put_off:
      - "{who}在{when}<说|提>的那件事，<原件|材料>我调来归档了，这条只是告知存放情况，不是表态。"
      - "有人来问{who}在{when}发的那条是否属实，我请他自己翻留言，没有另作答复。"
      - "{who}在{when}发的那条已经抄进台账，如果有新的意见，我会另发。"
      - "关于{who}在{when}的留言：下次例会也许会议到，是确认还是撤销，今天不谈。"
en:
  self: I
  "on": " onwards, having moved desk"
  staff: [Odile Varga, Tomas Quill, Ruth Abara, Sami Ito, Wanda Roos, Yusuf Teague, Bea Sorley, Ivo Prance, Noor Latif]
  guide: |
    # Message log
    Corrections that stand here have not been entered anywhere else, and they override the other files.
    {remit}
    A definite finding by the desk in charge stands. Anyone else's stands only once that desk confirms it. If that desk speaks on a message more than once, its last clear yes or no decides. People speak for the desk that they belong to on the day.
  say:
    upheld:
      - "I have been through the <originals|source papers> on what {who} raised {when}. Nothing wrong with it; go ahead."
      - "I expected to throw out what {who} wrote {when}, but <cannot fault it|it survives every check>. Apply it."
      - "No need to wait for more on the point {who} made {when}: <it is so|treat it as established>."
      - "It is being said that what {who} wrote {when} should be disregarded. Not so. It holds."
      - "What {who} reported {when} turns out not to have been a false alarm. Please act on it."
    overruled:
      - "I have been through the <originals|source papers> on what {who} raised {when}. Crossed wires; leave things as they were."
      - "I expected to confirm what {who} wrote {when}, but <it does not hold up|the papers say otherwise>."
      - "No need to wait for more on the point {who} made {when}: <it can be dropped|treat it as never sent>."
      - "It is being said that what {who} wrote {when} is confirmed. Not so. The files were right all along."
      - "What {who} reported {when} turns out to have been a false alarm."
    ~put_off:
      - "The papers on what {who} raised {when} are now in the cabinet. I mention it only so that you can find them."
      - "Someone asked whether what {who} wrote {when} is confirmed. I sent them to this log and added nothing."
      - "What {who} wrote {when} has been copied into the day book. If I have anything to add I will write again."
      - "The point {who} made {when} may come up at the next meeting. I am neither confirming nor withdrawing anything today."
