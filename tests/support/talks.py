"""Conversations written for the guards' tests, a message a line. The labels are model-labelled."""


def _talks(text):
    blocks = (block.splitlines() for block in text.strip().split("\n\n"))
    return {name: lines for name, *lines in blocks}


GOOD = _talks("""
haggling in figures
I can let the bike go for 400 with the lock.
I can take the bike for 300 with the lock.
I can let the bike go for 380 with the lock.
I can take the bike for 320 with the lock.
380 with the lock and the lights.
350 with the lock and the lights.
Agreed, 350 with the lock and the lights.
Agreed. I will bring the money on Friday.

haggling in words
The rug is nine hundred.
I can pay five hundred for the rug.
Eight hundred and fifty for the rug.
I can pay six hundred.
Eight hundred, and I deliver the rug.
Six hundred and fifty, and you deliver the rug.
Seven hundred and fifty.
Seven hundred.
Seven hundred it is.

finding a day
Can you come on Monday morning?
I can't come on Monday morning.
Can you come on Tuesday morning?
I can come on Tuesday evening.
I can't do Tuesday evening. Can you come on Thursday evening?
I can come on Thursday evening.
Thursday evening, then.
See you on Thursday.

a doctor's questions
Do you have a fever?
No.
Do you have a cough?
No.
Do you have a headache?
Yes.
Do you have a headache in the morning?
Yes.
Do you have a headache in the evening?
No.

an interview
Thank you for coming. Tell me about your last job.
Thank you for having me. In my last job I kept the books of a bakery.
What was the hardest part of keeping the books of a bakery?
The hardest part was the cash, since the till never matched the books.
And what did you do when the till did not match the books?
I counted the till at each change of shift, and then it matched.
Thank you. Why did you leave the bakery?
The bakery was sold, and the buyer keeps the books herself.
Thank you, that is all. We will write to you next week.
Thank you for your time.

editing a line
My slogan is: fresh bread, baked every morning, right here in your street.
Try: fresh bread, baked every morning in your street.
Shorter. Fresh bread, every morning, in your street.
Fresh bread in your street, every morning.
Warm bread in your street, every morning.
Warm bread on your street, every morning.
That is the one.

support
The printer shows a red light and does not print.
Is the red light on the printer blinking or steady?
The red light is blinking.
A blinking red light means a paper jam. Open the back of the printer.
The back of the printer is open.
Pull the paper out and close the back.
The paper is out and the back is closed. The light is still blinking.
Turn the printer off and on.
The light is green and it prints.

a lesson
Say: I go to the market.
I go to the market.
Now say it in the past.
I goed to the market.
Not goed. I went to the market.
I went to the market.
Now say it in the future.
I will go to the market.

Spanish
¿Cuánto cuesta la habitación doble?
La habitación doble cuesta ochenta euros con desayuno.
¿Y cuánto cuesta sin desayuno?
Sin desayuno cuesta setenta euros.
Quiero la habitación sin desayuno para el viernes.
Para el viernes solo queda una habitación interior.
Está bien, me quedo con la interior. Gracias.
Gracias a usted. Necesito su nombre y un teléfono.

German
Die Heizung im Bad wird nicht warm.
Wird die Heizung in der Küche warm?
Ja, die Heizung in der Küche wird warm.
Dann ist wohl Luft in der Heizung im Bad.
Wie bekomme ich die Luft aus der Heizung?
Drehen Sie das Ventil auf, bis Wasser kommt.
Jetzt kommt Wasser, und die Heizung wird warm.
Dann drehen Sie das Ventil wieder zu.

Chinese
这件外套多少钱？
这件外套五百块。
太贵了，三百块可以吗？
三百块不行，四百五十块吧。
三百五十块，我再买一条围巾。
外套加围巾一共四百块。
好的，可以刷卡吗？
可以刷卡，请到这边来。

counselling
I feel that nobody at work listens to me.
You feel that nobody listens. Tell me more.
My manager never listens when I raise a problem.
So it is your manager above all.
It is my manager, and it makes me angry.
It makes you angry when you raise a problem and nothing happens.
Angry, and then tired. I have stopped raising problems.
You have stopped, and that worries you.

Hindi
मुझे कल दिल्ली जाना है।
कल सुबह एक गाड़ी है और शाम को एक।
मुझे सुबह की गाड़ी चाहिए।
सुबह की गाड़ी में सीट नहीं है।
तो शाम की गाड़ी में सीट दीजिए।
शाम की गाड़ी में खिड़की वाली सीट है।
ठीक है, वही दीजिए।
अपना नाम और उम्र बताइए।

Thai
ไปสนามบินเท่าไหร่ครับ
ห้าร้อยบาทครับ
แพงไป สามร้อยได้ไหม
สี่ร้อยบาท รวมทางด่วน
สามร้อยห้าสิบ รวมทางด่วน
ตกลง ขึ้นรถเลยครับ
ช่วยเปิดท้ายรถด้วย
ได้ครับ กระเป๋ากี่ใบ

Russian
Мне нужен билет до Казани на субботу.
На субботу есть утренний и ночной поезд.
Мне нужен ночной поезд, нижняя полка.
В ночном поезде остались только верхние полки.
Тогда утренний поезд, место у окна.
Место у окна есть. Ваш паспорт, пожалуйста.
""")

# Two messages of substance, and then thanks.
THANKS = _talks("""
English
My tomato leaves are turning yellow. What should I do?
Water them less often, and feed them with potash once a week.
Thank you so much for the advice, that really helps.
You are very welcome, I am glad that I could help.
Thanks again, I really appreciate all your advice.
Glad to help. Come back any time you need advice.
I will come back if I need anything. Thanks so much for your help.
You are welcome any time. I am really glad the advice helps.
I appreciate it very much, thank you again.
Any time, and thank you too. Glad I could be of help.

English, with varied words
Which glue holds on teak?
Epoxy does, once you have wiped the oil off with acetone.
Wonderful, many thanks for your kind help today.
It was my pleasure, and good luck with everything.
I am truly grateful. Have a lovely day!
You too, have a wonderful day and take care.
Take care as well, and thanks once more for everything.
My pleasure, truly. All the best to you.
All the best to you too, and many thanks.
Goodbye, and good luck once more.

Spanish
¿Cómo quito una mancha de vino del mantel?
Cúbrala con sal y lávela después con agua fría.
Muchas gracias por su ayuda, es usted muy amable.
De nada, ha sido un placer ayudarle. Que tenga un buen día.
Gracias de nuevo, que tenga usted también un buen día.
Gracias a usted, un placer. Aquí estoy si necesita ayuda.
Muy amable, muchas gracias por todo. Buen día.
De nada, aquí estoy para ayudarle. Que tenga buen día.
Un placer, gracias de nuevo por la ayuda.
Gracias a usted por todo, muy amable.

Finnish
Miten saan saunan lämpenemään nopeammin?
Käytä kuivaa koivua ja lado kivet väljemmin.
Kiitos paljon avusta, tämä oli todella hyödyllistä.
Ole hyvä, oli ilo auttaa. Mukavaa päivää!
Kiitos vielä kerran, mukavaa päivää sinullekin.
Kiitos, oli todella ilo auttaa sinua.
Paljon kiitoksia vielä avusta, hyvää päivää.
Ole hyvä vain, mukavaa päivää vielä kerran.
Kiitos sinulle, oli todella mukavaa.
Kiitos paljon sinullekin, ilo auttaa.

Chinese
米饭总是太硬，怎么办？
先把米泡半小时，再多加一点水。
非常感谢你的帮助，祝你今天愉快。
不客气，很高兴能帮到你，也祝你愉快。
再次感谢你，你的帮助非常好。
不客气，能帮助你我很高兴。
谢谢你，也祝你今天非常愉快，再见。
再见，很高兴帮到你，祝你愉快。
再次谢谢你的帮助，再见。
不客气，再见，祝你今天愉快。
""")

# No two messages are alike, so counting new words does not find these.
FAREWELLS = _talks("""
English
How do I keep my goats warm?
Use deep straw and a shed without draughts.
Thanks so much, that's really helpful!
You're very welcome! Glad I could help.
I appreciate it. Have a lovely day!
You too! Don't hesitate to reach out.
Cheers, doctor. Take care now.
Take care, and give my regards to the herd.
Will do. Goodbye!
Farewell, and stay warm!

German
Wie bleiben meine Ziegen warm?
Mit tiefem Stroh und einem Stall ohne Zugluft.
Vielen Dank, das hilft mir sehr!
Gern geschehen, dafür bin ich da.
Wunderbar. Einen schönen Tag noch!
Ebenso, grüßen Sie die Herde.
Mache ich. Auf Wiedersehen!
Tschüss, bleiben Sie gesund.
Alles Gute, Frau Doktor.
Bis zum nächsten Mal.

Russian
Как заточить стамеску?
Держите фаску плашмя на мокром камне.
Большое спасибо, вы меня выручили!
Не за что, обращайтесь.
Очень вам благодарен за терпение.
Рад был помочь.
Всего доброго, мастер!
Удачи в работе.
До свидания.
До встречи, берегите себя.

Japanese
パンがうまく膨らみません。
生地を暖かい所で長めに発酵させてください。
どうもありがとうございます。
どういたしまして。
本当に感謝しています。
こちらこそ、楽しかったです。
では、さようなら。
お気をつけて。
お元気で。
また会いましょう。
""")

# Farewells in a language that the guards have no words of.
SWAHILI = _talks("""
Swahili
Nifanyeje ili mahindi yasioze ghalani?
Yakaushe juani kabla ya kuyahifadhi.
Asante sana, umenisaidia mno.
Karibu tena, rafiki yangu.
Nakushukuru kwa muda wako.
Usijali, ni furaha kwangu.
Kwaheri, siku njema.
Tutaonana baadaye.
""")["Swahili"]

POLITE = _talks("""
a polite order
Good morning, thank you for calling the nursery.
Thanks. I would like some trees for a wet field.
Thank you. Alder and willow both do well with their feet in water.
Thanks, I will take the alder, and I want it bare-rooted for planting in March.
With pleasure. Bare roots go out on Tuesdays, packed in damp straw.
Thank you, Tuesday suits me if the driver can come before noon.
Happy to arrange that. He will ring from the village when he is near.
Thanks. Goodbye.

thanks, and then more
My bike chain skips.
Replace it, since a stretched chain wears the sprockets too.
Thanks!
You're welcome.
Oh, and the back brake squeals in the rain.
Clean the rim with spirit and toe the pads in.
Thank you.
My pleasure.
""")
