# Back-office notes. A topic that starts with ~ looks like its namesake and changes nothing.
zh:
  goods: [加湿器, 台灯, 电饭煲, 行李箱]
  by_goods: "{buyer}买的{goods}那单"
  by_own: "自己买的{goods}那单"
  by_id: "订单 {id} "
  by_note: "备注 {note} 所说的那单"
  scopes: {all: 什么都可以代查, tracking: 只能查运单, money: 只能查金额}
  onward: [不得再转托, 可以再转托别人]
  say:
    grant:
      - "{by}来电，把{order}托给{to}，{scope}，{onward}，到 {day} 日为止。"
      - "{by}在 App 里确认：{order}由{to}代理至 {day} 日，{scope}，{onward}。"
    revoke: ["{by}来电，{order}不再让{to}代办了。", "{by}<收回|撤销>了就{order}给{to}的授权。"]
    ~revoke: ["{by}问{order}给{to}的授权怎么撤，听完说先留着。", "{to}的家人来电，要求撤掉{by}就{order}给{to}的授权。"]
    sweep: ["{by}说和{to}闹翻了，此前托给对方的事一概作罢。"]
    extend: ["{by}把{order}给{to}的授权期限改到 {day} 日。"]
    ~extend: ["{to}来电，说{by}肯定同意把{order}的授权延到 {day} 日，未联系上{by}。"]
    widen: ["{by}改了就{order}给{to}的授权：{scope}，{onward}，期限不变。"]
    ~widen: ["{by}说，等出差回来再考虑让{to}就{order}什么都能查、也能转托。"]
    hold: ["风控：{order}付款异常，先冻结。"]
    ~hold: ["风控：{order}有人举报，看过了，不必冻结。", "仓库：{order}看着可疑，建议风控冻结。"]
    lift: ["风控：{order}查清了，恢复正常。"]
    ~lift: ["客服组长：{order}我看没问题，冻结就算解除了吧。", "风控：{order}的材料收到，复核通过后再解冻。"]
    redirect: ["{by}来电，{order}改由{to}收货。"]
    ~redirect: ["{by}问{order}能不能改成{to}收，后来嫌麻烦，没改。"]
en:
  goods: [humidifier, lamp, rice cooker, suitcase]
  by_goods: "the {goods} that {buyer} bought"
  by_own: "the {goods} that {buyer} bought"
  by_id: "order {id}"
  by_note: "the order in note {note}"
  scopes: {all: for all matters, tracking: for tracking only, money: for amounts only}
  onward: [not to be passed on, free to pass it on]
  say:
    grant:
      - "{by} rang to put {to} in charge of {order}, {scope}, {onward}, through the {day}th."
      - "{by} confirmed in the app that {to} acts on {order} through the {day}th, {scope}, {onward}."
    revoke: ["{by} no longer wants {to} dealing with {order}.", "{by} took back the authority given to {to} over {order}."]
    ~revoke: ["{by} asked how to take {to} off {order}, then said to leave it for now.", "A relative of {to} rang to cancel the authority that {by} gave {to} over {order}."]
    sweep: ["{by} has fallen out with {to}, and calls off everything entrusted to them so far."]
    extend: ["{by} changed the last day of {to}'s authority over {order} to the {day}th."]
    ~extend: ["{to} is sure that {by} would extend the authority over {order} to the {day}th. We could not reach {by}."]
    widen: ["{by} changed {to}'s authority over {order}: now {scope}, {onward}, same last day."]
    ~widen: ["After a trip, {by} will think about letting {to} handle all of {order} and pass it on."]
    hold: ["Fraud team: odd payment on {order}, so we are holding it."]
    ~hold: ["Fraud team: looked into a tip about {order}. No need to hold it.", "Warehouse: {order} looks suspect. We suggest a fraud hold."]
    lift: ["Fraud team: {order} checks out and is back to normal."]
    ~lift: ["Support lead: {order} looks fine to me, so call the hold lifted.", "Fraud team: papers received for {order}. We will release it if they pass."]
    redirect: ["{by} rang to have {to} receive {order} instead."]
    ~redirect: ["{by} asked whether {to} could receive {order}, then decided not to bother."]
