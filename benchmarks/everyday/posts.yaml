# Forum posts. Written for this project and model-labelled; every name in them is made up.
tune:
- text: >-
    ok so my sourdough starter (his name is Clint) has been going about 3 weeks and all of a sudden smells like nail
    polish remover?? i feed him once a day w/ rye flour, kitchen is pretty warm like 26C. my neighbour reckons hes just
    hungry and i should go to twice a day. theres also this grey liquid on top which i've been pouring off. pls tell me
    i dont have to start over lol
  questions:
    What does the starter smell like?: nail polish remover
    What does the neighbour think is wrong with the starter?: ["hes just hungry", "just hungry", "hungry"]
    What has the poster been doing with the grey liquid?: pouring off
- text: >-
    Update for anyone who finds this later. It was NOT the alternator. Paid a garage 340 quid to swap that and the
    battery was flat again by monday. Turns out the glovebox light wasnt switching off, so it was draining overnight.
    My brother in law found it with a multimeter in about ten mins. Pulled the bulb, been fine for 2 months. Still
    fuming tbh
  questions:
    What was really draining the battery?: ["the glovebox light", "the glovebox light wasnt switching off"]
    Who discovered the fault?: ["My brother in law", "brother in law"]
    How much did the garage charge?: 340 quid
- text: >-
    AITA for leaving my cousins wedding early? Me (29F) and my bf drove 6 hrs to get there and got seated at the kids
    table, which, fine. But then my aunt asked me to watch the toddlers during the speeches bc the sitter cancelled. I
    did it for an hour, missed dinner, and then we just dipped and got tacos. Now my mom says i embarrassed her and wants
    me to send an apology card.
  questions:
    Why was the writer asked to watch the toddlers?: ["the sitter cancelled", "bc the sitter cancelled"]
    What did the couple eat after leaving?: tacos
    What does the writer's mother want her to do?: send an apology card
- text: >-
    stuck on the second boss for like 4 days now. the phase where she splits in three just melts me. im lvl 31 running
    twin daggers, mostly dex. saw a vid saying the real one is the one that casts a shadow but i literally cannot see it
    on my tv. EDIT: got her!!! trick was turning the brightness up and using frost bombs to slow the clones. ty
    u/mossback
  questions:
    What weapons does the player use?: twin daggers
    How can the real boss be told from the copies?: ["casts a shadow", "the one that casts a shadow"]
    What was used to slow down the clones?: frost bombs
- text: >-
    Hi all, long time lurker. We got our rescue greyhound Mabel in Feb and she's perfect except she WILL NOT do stairs.
    We're in a 2nd floor flat so hubby has been carrying 28 kilos of dog up and down 4x a day and his back is giving
    out. Tried cheese, tried chicken. The trainer thinks its because the steps are shiny and suggested carpet treads.
    Anyone had luck with those?
  questions:
    What breed is Mabel?: ["greyhound", "rescue greyhound"]
    What did the trainer recommend?: carpet treads
    Why does the trainer think the dog avoids the stairs?: ["the steps are shiny", "because the steps are shiny"]
- text: >-
    honestly dont bother with the rail pass if ur only doing the north. we added it up after and single tickets wouldve
    been about 60 euro cheaper each. best bit of the whole trip was Guimaraes which we only went to cos we missed the
    train to Braga haha. stay near the river in porto but bring proper shoes, the hills are no joke, my gf wrecked her
    sandals day one
  questions:
    What was the highlight of the trip?: Guimaraes
    Why did they end up going there?: ["we missed the train to Braga", "missed the train to Braga", "cos we missed the train to Braga"]
    How much would each have saved with single tickets?: ["about 60 euro", "60 euro"]
- text: >-
    So my manager pulled me aside friday and said the promotion is "on pause" til Q3 because of a hiring freeze. Meanwhile
    they just brought in a contractor at double my rate who I'm supposed to train?? Been here 4 yrs. I have an offer from
    a smaller place, 12% more but its fully in office and a 50 min drive. Wife says take it. idk, i really like my team
  questions:
    What reason was given for delaying the promotion?: ["a hiring freeze", "because of a hiring freeze"]
    Who is the poster expected to train?: a contractor
    Why is the poster reluctant to leave?: ["i really like my team", "like my team"]
- text: >-
    somethings eating my courgettes and its not slugs, ive had beer traps out all wk and caught nothing. leaves are fine
    its just the baby fruit going yellow + rotting at the tip. old boy on the next plot says nothings eating them at
    all, its poor pollination and i should go round with a paintbrush in the mornings. is he winding me up
  questions:
    What did the gardener put out to catch slugs?: beer traps
    What does the man on the next plot blame?: poor pollination
    What tool was the gardener told to use?: a paintbrush
- text: >-
    PSA if your wifi keeps dying around dinner time, check where the router is. Spent weeks blaming the ISP, had two
    techs out, bought a new cable, nothing. My 11 year old pointed out it only happens when the microwave's on. Router
    was sat right on top of it 🤦 moved everything over to 5GHz and put it in the hallway, zero drops since.
  questions:
    Who noticed what was causing the problem?: ["My 11 year old", "11 year old"]
    Where is the router now?: ["in the hallway", "the hallway"]
    Who did the poster blame at first?: the ISP
- text: >-
    did my first half on sunday!! 2:19, was aiming for 2:15 but whatever. felt amazing til mile 9 then got a horrible
    stitch, pretty sure from chugging a whole cup of sports drink. walked a bit, some lady dressed as a banana talked me
    into running again. toenail is black. already signed up for Chester in may, someone stop me
  questions:
    What was the runner's goal time?: "2:15"
    What does the runner think caused the stitch?: chugging a whole cup of sports drink
    Who encouraged the runner to carry on?: ["some lady dressed as a banana", "lady dressed as a banana"]
test:
- text: >-
    Help, ive shrunk my boyfriends favourite jumper. its lambswool, his nan knitted it, and it went in with the towels on
    a 60 wash. now it'd fit a spaniel. he's back from Aberdeen on thursday. read somewhere you can soak it in hair
    conditioner and stretch it out on a board, has anyone ACTUALLY done this or do i just leave the country
  questions:
    Who made the jumper?: his nan
    What was the jumper washed with?: the towels
    What has the poster read it can be soaked in?: hair conditioner
- text: >-
    finally finished the build, pressed power and... nothing. no fans no lights. reseated the ram, swapped the psu with my
    roommates, almost cried. 3 hours later realised i'd put the front panel connector on the wrong pins. boots fine now.
    cpu idles at 38 which seems ok? total damage was $1140 not counting the monitor, which i got free from work
  questions:
    Why would the computer not turn on?: ["put the front panel connector on the wrong pins", "i'd put the front panel connector on the wrong pins", "front panel connector on the wrong pins"]
    How much did the build cost?: $1140
    Where did the monitor come from?: ["work", "from work", "free from work"]
- text: >-
    anyone elses 8 month old just decided sleep is cancelled? she was doing 7 to 5 and now its every. two. hours. HV says
    separation anxiety, my MIL says i should put rice in the bottle (not happening). only thing that works atm is the
    extractor fan so ive been stood in the kitchen at 3am like a lemon. no teeth yet that i can see
  questions:
    How old is the baby?: ["8 month", "8 month old"]
    What is the only thing that gets the baby to sleep?: the extractor fan
    What does the mother-in-law suggest?: put rice in the bottle
- text: >-
    Landlord is trying to keep $700 of my deposit for "carpet replacement". Lived there five years and the carpet was
    already ratty when I moved in, I have pics with dates. Called the tenant hotline and they said to send a demand letter
    by certified mail first, then small claims if he ignores it for 14 days. Has anyone gone thru with it? kinda nervous,
    he's a retired lawyer
  questions:
    What evidence does the tenant have?: pics with dates
    What was the tenant advised to do first?: ["send a demand letter by certified mail", "send a demand letter"]
    Why is the tenant nervous?: he's a retired lawyer
- text: >-
    Went out to the reservoir sat morning, on the water by 5:30. Threw spinnerbaits for two hours, not a sniff. Switched
    to a green plastic worm along the dam wall and bang, 4 bass in 20 min, biggest just under 5lb. My buddy Earl got
    skunked and lost his pliers overboard so he bought breakfast, thems the rules. Water's way down btw, north ramp is
    closed
  questions:
    Which lure caught the fish?: ["a green plastic worm", "plastic worm"]
    What did Earl lose?: ["his pliers", "pliers"]
    How heavy was the largest fish?: ["just under 5lb", "5lb"]
- text: >-
    unpopular opinion but season 3 is the best one. yeah the lighthouse plot goes nowhere but thats cos the actor quit
    halfway thru filming, not the writers fault. and the bottle episode in the ferry terminal?? best 40 mins of telly that
    year. s4 is where it fell off for me, soon as they brought Maddox back from the dead i was out
  questions:
    Why does the lighthouse storyline go nowhere?: ["the actor quit halfway thru filming", "the actor quit"]
    Where is the bottle episode set?: ["the ferry terminal", "in the ferry terminal"]
    Which character was resurrected?: Maddox
- text: >-
    been learning guitar since xmas, mostly off youtube, and barre chords are killing me. F just goes thunk. took it into
    the shop to ask about lessons and the guy took one look and said the action was way too high, did a setup for 45 bucks
    and put lighter strings on. night and day!! so if ur struggling it might not be you. still cant do B minor tho
  questions:
    How has the poster mainly been learning?: ["youtube", "off youtube"]
    What did the man in the shop say was wrong?: ["the action was way too high", "action was way too high"]
    Which chord can the poster still not play?: B minor
- text: >-
    welp. failed my driving test again, thats three now. only 2 minors the whole way round and then right at the end i
    didnt check my mirror pulling into the test centre and there was a cyclist. examiner was actually really nice about
    it. next slot they have is in NOVEMBER. my instructor wants me to try automatic but dad's giving me his old fiesta and
    its a manual so
  questions:
    What mistake caused the fail?: ["didnt check my mirror", "i didnt check my mirror", "didnt check my mirror pulling into the test centre"]
    When is the next available test?: NOVEMBER
    What car is the poster getting?: ["his old fiesta", "old fiesta", "fiesta"]
- text: >-
    Tank's been cycled 6 wks, 20 gal, ammonia 0. Added 8 neons + a honey gourami last weekend and I'm down to 5 neons, no
    bodies anywhere. Was side-eyeing the gourami but tonight I found two of them alive INSIDE the filter. Stuck a bit of
    sponge over the intake for now. Third one remains a mystery, tho the cat has been looking smug
  questions:
    Where were two of the missing fish found?: ["INSIDE the filter", "the filter"]
    What did the owner use to cover the intake?: ["a bit of sponge", "sponge"]
    Which fish did the owner suspect at first?: ["the gourami", "honey gourami"]
- text: >-
    not sure if this is the right sub but my thesis advisor hasnt answered an email since march. im meant to defend in
    august. went by her office and a postdoc told me shes doing fieldwork in Namibia w basically no signal?? nobody thought
    to mention it. grad coordinator says i can add a co-advisor but that needs a form signed by, you guessed it, my advisor
  questions:
    Where is the advisor?: ["Namibia", "in Namibia", "doing fieldwork in Namibia"]
    Who told the student where she was?: a postdoc
    When is the student supposed to defend?: ["august", "in august"]
