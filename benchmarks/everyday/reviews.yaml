# Product reviews. Written for this project and model-labelled; every name in them is made up.
tune:
- text: >-
    Bought this kettle to replace one that lasted 11 yrs. Looks lovely, boils fast, BUT the handle gets so hot you need a
    tea towel to pick it up. Also the lid started sticking after about a month. Emailed the company twice and got a 10% off
    voucher, gee thanks. Have given it to my son for his student house.
  questions:
    What is wrong with the handle?: ["gets so hot", "gets so hot you need a tea towel to pick it up", "hot"]
    What did the company offer?: a 10% off voucher
    Who has the kettle now?: my son
- text: >-
    sound is great for the price, bass is a bit much out the box but u can fix it in the app. battery i get about 6 hrs
    not the 9 they claim. main gripe is the left bud falls out when i run, tried all 3 tip sizes. ended up getting foam
    tips separately and now theyre solid. survived a trip thru the washing machine too so 4 stars
  questions:
    How long does the battery really last?: ["about 6 hrs", "6 hrs"]
    What stopped the earbud falling out?: ["foam tips", "getting foam tips"]
    What accident did the earbuds survive?: ["a trip thru the washing machine", "the washing machine"]
- text: >-
    RUNS SMALL!!! I'm normally a medium and had to exchange for an XL. Color is more mustard than the gold in the pics but
    it grew on me. Wore it in Iceland for a week in sideways rain and stayed bone dry. Pockets are huge. Wish the hood
    was detachable, thats my only other complaint.
  questions:
    What size did the reviewer end up with?: XL
    Where was the jacket worn?: ["Iceland", "in Iceland"]
    What does the reviewer wish were different?: ["the hood was detachable", "Wish the hood was detachable"]
- text: >-
    Took me and my daughter 4 hours to put together, the instructions are just pictures and step 9 is backwards. Two cam
    locks missing, luckily had spares in the garage. Once its up its actually really sturdy, holds all my cookbooks with no
    sag. Smelled of glue for a few days. For 79 dollars cant really moan
  questions:
    How long did assembly take?: 4 hours
    Which parts were missing?: ["Two cam locks", "cam locks"]
    What does the reviewer keep on it?: ["cookbooks", "my cookbooks", "all my cookbooks"]
- text: >-
    We call him Gerald. Gerald does a decent job on the hardwood and picks up a shocking amount of husky hair, but he is
    terrified of our black rug (thinks its a cliff apparently) and gets wedged under the couch daily. Bin is tiny, empty
    it every run. Mapping took 3 tries. Would buy again but wait for a sale
  questions:
    Why does the vacuum avoid the black rug?: thinks its a cliff
    Where does the vacuum get stuck?: under the couch
    What does the reviewer advise buyers to do?: wait for a sale
- text: >-
    I have really sensitive skin and my dermatologist suggested this one. First week fine. Then they must of changed the
    formula because the second bottle has a strong lavender smell and I came out in a rash all down my neck. Checked and
    yep, essential oils are now 5th on the list. Gone back to plain old petroleum jelly. such a shame
  questions:
    Who recommended the product?: ["my dermatologist", "dermatologist"]
    What reaction did the reviewer have?: ["a rash", "a rash all down my neck"]
    What is the reviewer using now?: ["petroleum jelly", "plain old petroleum jelly"]
- text: >-
    says 4 person, thats 4 people who really like each other and have no bags. fine for 2 + dog. went up in ten minutes
    first go. no leaks in a proper thunderstorm but loads of condensation by morning. pegs are made of cheese, bent half
    of them, buy steel ones. getting it back in the bag is a job for a magician
  questions:
    How long did the tent take to pitch?: ten minutes
    What should buyers replace?: pegs
    What problem appeared in the morning?: ["condensation", "loads of condensation"]
- text: >-
    Printer itself is ok. What they dont tell you is it refuses to scan if the cyan is empty. TO SCAN. Ink is $42 a set
    and lasted me maybe 90 pages. Wifi setup failed till I turned off my VPN. Returned it and got a mono laser, should have
    listened to my coworker in the first place.
  questions:
    When will the printer not scan?: ["if the cyan is empty", "the cyan is empty"]
    What did the reviewer buy instead?: a mono laser
    How did the reviewer get the wifi setup to work?: turned off my VPN
- text: >-
    Got this for my grandsons 7th birthday and the adults ended up playing it till midnight. Rules take 5 min to learn.
    Best with four, with two its a bit flat. The cards are thin and already scuffing so we put sleeves on. Little wooden
    badgers are adorable. Docked a star as the box insert doesnt fit anything
  questions:
    Who was the game bought for?: ["my grandsons", "grandsons"]
    What is the ideal number of players?: four
    Why did the reviewer take off a star?: the box insert doesnt fit anything
- text: >-
    3rd pan from this brand and prob my last. eggs slid around like the advert for two months then started sticking right
    in the middle. never used metal, never dishwashered it. base has warped too so it spins on my induction hob. the older
    ones were made in Portugal and were way heavier. going cast iron
  questions:
    How long did the pan stay non-stick?: two months
    Why does the pan spin on the hob?: base has warped
    Where were the earlier pans made?: Portugal
test:
- text: >-
    Was skeptical about a mattress in a box but my lower back pain was gone in a week. Its firmer than "medium" suggests,
    my wife hated it until we added a wool topper. Took a full 2 days to expand and smelled like a new shower curtain. Edges
    are squishy so dont sit there to put your socks on. Delivery guy left it at the bottom of the drive, in the rain.
  questions:
    What made the wife like the mattress?: ["a wool topper", "added a wool topper", "we added a wool topper"]
    What did the mattress smell like?: a new shower curtain
    Where was the mattress left?: ["at the bottom of the drive", "the bottom of the drive"]
- text: >-
    its LOUD. like the cat leaves the house loud. but it turns frozen mango into silk in 30 secs so i forgive it. use it
    every morning since june. tried making peanut butter once and it cut out from overheating, came back after 20 min. jug
    isnt dishwasher safe which i found out the hard way. replacement was 25 quid
  questions:
    What was the reviewer making when the blender stopped?: peanut butter
    How much did a new jug cost?: 25 quid
    How often is the blender used?: every morning
- text: >-
    I'm a nurse, 12 hr shifts, and these are the first shoes that dont leave me hobbling to the car. Wide toe box, wipe
    clean. They do squeak on lino which my patients find hilarious. Tread wore smooth at around 7 months so I just budget
    for two pairs a year. Order a half size up. The white ones stain, get navy.
  questions:
    What is the reviewer's job?: nurse
    What do the patients find funny?: ["squeak on lino", "They do squeak on lino"]
    Which colour does the reviewer recommend?: navy
- text: >-
    Picture is sharp in daytime, at night you cant tell a person from a bin. Sends me an alert every time a moth goes by,
    47 notifications the first nite. And you need a subscription to see any recordings, which is NOT on the box. Battery
    died in 3 wks when it got cold. Only plus is it did catch the neighbours kid denting my car.
  questions:
    What keeps setting off the alerts?: ["a moth", "a moth goes by"]
    What is needed to view recordings?: a subscription
    Who damaged the reviewer's car?: the neighbours kid
- text: >-
    picked this up at the airport cos of the cover. first 100 pages drag, so many names, i kept flipping to the family
    tree. then the sister turns up alive and i didnt sleep. guessed the killer but not the why. ending felt rushed like she
    had a deadline. not as good as her first one, The Tin Orchard, but ive already lent it to my mum
  questions:
    Why did the reviewer choose the book?: ["the cover", "cos of the cover"]
    What is the author's first book called?: The Tin Orchard
    What did the reviewer think of the ending?: ["rushed", "felt rushed", "felt rushed like she had a deadline"]
- text: >-
    Folds one handed, which is the whole reason we bought it, and fits in the overhead bin. Pushes great on pavement,
    useless on gravel. The basket holds about one (1) diaper. Front wheel snapped off in Denver and customer service
    overnighted a new one to our hotel no questions asked, so bumping from 3 stars to 5 for that alone.
  questions:
    Why did they buy this stroller?: Folds one handed
    What surface is it bad on?: gravel
    What broke?: Front wheel
- text: >-
    Not a pro just a guy with an old house. Drove about 300 deck screws on one charge. Chuck wobbles slightly, you notice
    it with small bits. The LED is in a dumb spot and casts a shadow exactly where your drilling. Dropped it off a ladder
    onto concrete, just a scuff. Comes with a floppy bag instead of a case, meh.
  questions:
    How many screws did it drive on a single charge?: ["about 300", "300"]
    What is the problem with the light?: ["casts a shadow exactly where your drilling", "casts a shadow", "in a dumb spot and casts a shadow exactly where your drilling"]
    What does the drill come in?: a floppy bag
- text: >-
    my fussy 14 yo cat who has turned down every kidney diet the vet sells actually licks the bowl. only the chicken one
    tho, she buried the salmon. stinks to high heaven and the ring pulls snap off so keep a can opener handy. shes put on
    half a pound since easter. price has gone up twice this year which, ouch
  questions:
    Which flavour does the cat like?: ["chicken", "the chicken one"]
    Why should you keep a can opener nearby?: the ring pulls snap off
    How much weight has the cat gained?: half a pound
- text: >-
    Step count is generous, it gave me 2000 steps for knitting. Heart rate matches the machine at the gym pretty well. Strap
    gave me a rash so swapped to a fabric one. Screen impossible to read in sunlight. What I do love is the silent alarm,
    wakes me without waking my husband. Charge it every 9 days or so.
  questions:
    What activity was wrongly counted as steps?: knitting
    What is the reviewer's favourite feature?: the silent alarm
    Why did the reviewer change the strap?: ["gave me a rash", "Strap gave me a rash", "a rash"]
- text: >-
    wfh so im in this thing 9 hours a day. im 6'3 and the headrest hits me in the shoulder blades, took it off. lumbar
    support is legit though. after 5 months the gas lift started sinking, id be eye level with the desk by lunch. seller
    wanted a video as proof then ghosted me. fixed it with a hose clamp. 2 stars
  questions:
    What went wrong after five months?: the gas lift started sinking
    How did the reviewer repair the chair?: ["with a hose clamp", "a hose clamp"]
    What did the seller ask for?: ["a video", "a video as proof"]
