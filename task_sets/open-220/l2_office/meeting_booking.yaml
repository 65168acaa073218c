log: desks
zh:
  desks: {会务组: [length], 项目办: [needed, excused]}
  remit: 会议开多久，由会务组认定；谁必须到场，由项目办认定。
  say:
    length:
      - "{request} 的议程重排过，申请表上的时长不作数了，前后一共 {minutes} 分钟。"
      - "{request} 别照表上的长短订，不多不少要 {minutes} 分钟。"
      - "召集人刚回话，{request} 实际要开 {minutes} 分钟，申请表填错了。"
    ~length:
      - "{request} 上一期开了 {minutes} 分钟，这一期的议程是另拟的。"
      - "{request} 的会前材料读完要 {minutes} 分钟，各人自己找空看，不用排。"
      - "有人提过把 {request} 改成 {minutes} 分钟，召集人没答应。"
    needed:
      - "{request} 要当场签字，少了{name}开不成。"
      - "{name}在 {request} 里不能只算可来可不来，得迁就这位的时间。"
      - "{request} 有个议题只有{name}讲得清，务必按必到人排。"
    ~needed:
      - "{request} 的纪要少不了{name}签字，会后补签就行。"
      - "{name}对 {request} 很有兴趣，不过不必迁就这位的时间。"
    excused:
      - "{request} 里{name}那部分改交书面材料，人就不用请了。"
      - "{request} 没有{name}也照样开，别再为这位留时间。"
      - "{name}手上那块已经交接出去，{request} 不必参加了。"
    ~excused:
      - "{request} 里{name}那部分改交书面材料，人还得在场答问。"
      - "{name}问 {request} 能不能不来，问完又说还是来吧。"
  texts:
    proof:
      length: [最新的议程, 召集人的回信, 各议题的用时表]
      needed: [签字事项清单, 召集人的回信, 最新的议程]
      excused: [议题分工表, 召集人的回信, 最新的议程]
    shop_talk:
      - 大会议室的白板笔全没水了。 // 已经补了一盒。
      - 视频会议的摄像头换了新的，遥控器在抽屉里。
      - 会后请把桌签收回来，别带走。
en:
  desks: {Events: [length], Projects: [needed, excused]}
  remit: Events decides how long a meeting is. Projects decides who must attend.
  say:
    length:
      - "The agenda of {request} has been redone since the form went in. It comes to {minutes} minutes in all."
      - "Do not go by the sheet for {request}: it takes {minutes} minutes, no more and no less."
      - "The organiser has come back on {request}: the form is wrong, and it runs for {minutes} minutes."
    ~length:
      - "Last quarter's round of {request} took {minutes} minutes. This one has its own agenda."
      - "The papers for {request} take {minutes} minutes to read, which people can do in their own time."
      - "Somebody floated {minutes} minutes for {request}, and the organiser said no."
    needed:
      - "Something has to be signed in the room at {request}, so it cannot go ahead without {name}."
      - "{name} is more than a nice-to-have at {request}. Work round that diary too."
      - "Only {name} can take one of the items at {request}, so count that name as required."
    ~needed:
      - "The minutes of {request} cannot go out without {name}, who can sign them afterwards."
      - "{name} is keen on {request}, though there is no call to work round that diary."
    excused:
      - "For {request}, {name} will send a paper instead and need not be asked along."
      - "{request} can do perfectly well without {name}. Stop holding time there."
      - "{name} has handed that work over and can be left out of {request}."
    ~excused:
      - "For {request}, {name} will send a paper instead of slides and take questions in the room."
      - "{name} asked to be let off {request}, then thought better of it."
  texts:
    proof:
      length: [the latest agenda, the organiser's reply, the running order]
      needed: [the list of things to be signed, the organiser's reply, the latest agenda]
      excused: [the list of speakers, the organiser's reply, the latest agenda]
    shop_talk:
      - Every marker in the big room is dry. // New box delivered.
      - The video room has a new camera. The remote is in the drawer.
      - Please hand the name cards back after meetings.
