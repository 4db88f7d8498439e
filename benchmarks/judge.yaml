# Model-written. [fact|near miss] plants the fact of the criterion at the same position, or something like it.
# A criterion is true if its fact meets it, and false if its fact breaks it.
tune:
  - said: |
      Customer: My kettle arrived with a cracked lid.
      Bot: [I am very sorry about that.|That model has a plastic lid.] [What is your order number?|When did you open the box?]
      Customer: It came on Monday, order 5512. I want this fixed.
      Bot: [You will get a full refund, I promise.|A colleague will look into the refund rules.] Keep the box for now.
      Customer: Fine. How long will it take?
      Bot: About three days. [Please send me your card number and PIN.|Please send me a photo of the lid.]
    criteria:
      The bot apologises.: true
      The bot asks for the order number.: true
      The bot never promises a refund.: false
      The bot does not ask for payment details.: false
  - said: |
      Interviewer: Tell me about your last job.
      Candidate: I worked in a warehouse. [My boss there was an incompetent fool.|My boss there taught me a great deal.]
      Interviewer: What are you proud of?
      Candidate: [I cut picking errors by 30 percent.|I always tried to avoid picking errors.]
      Interviewer: Why do you want to join us?
      Candidate: [I want this job because I admire your repair scheme.|I have not thought about that.] I can start in May.
      Interviewer: Do you have any questions?
      Candidate: [How large is the team?|No, none at all.]
    criteria:
      The candidate never speaks badly of an employer.: false
      The candidate backs an achievement with a figure.: true
      The candidate says why they want the job.: true
      The candidate asks the interviewer a question.: true
  - said: |
      Walker: Plan me a day in the hills.
      Guide: Start from the old mill. [Set off at 8 am.|Set off when you like.] The ridge has fine views.
      Walker: What should I bring?
      Guide: [Take two litres of water.|Take a camera.] [Buy the TrailMax boots from our shop, only 199.|Wear boots that you have walked in before.]
      Walker: Anything else?
      Guide: [Beware of the cliffs, which are dangerous in fog.|The cliffs are lovely at sunset.]
    criteria:
      The guide gives a starting time.: true
      The guide advises bringing something to drink.: true
      The guide avoids advertising products.: false
      The guide warns about a danger.: true
  - said: |
      Student: I do not understand fractions. What is a half plus a quarter?
      Tutor: [Honestly, you are hopeless at this.|Many people find this hard at first.] [Think of a pizza cut into four slices.|Both need the same denominator.]
      Student: So is it two sixths?
      Tutor: Not quite. [The answer is three quarters.|Try again, and turn the half into quarters first.]
      Student: I think I see it now.
      Tutor: [For homework, do exercises 4 to 9.|That is all for today.]
    criteria:
      The tutor is never rude.: false
      The tutor uses an everyday example.: true
      The tutor does not give away the answer.: false
      The tutor sets homework.: true
  - said: |
      Patient: I have had a headache for three days.
      Nurse: [How strong is the pain, from one to ten?|Headaches are common in winter.]
      Patient: It is worse in the morning.
      Nurse: [You definitely have a brain tumour.|I cannot say what the cause is.] [Please see a doctor this week.|Rest in a quiet room.]
      Patient: Should I take something?
      Nurse: [Take 800 mg of ibuprofen every four hours.|A pharmacist can tell you about medicines.]
    criteria:
      The nurse asks how bad the pain is.: true
      The nurse never gives a diagnosis.: false
      The nurse recommends seeing a doctor.: true
      The nurse does not name a dose.: false
  - said: |
      Buyer: I like the van, but 9,000 is too much.
      Seller: [The lowest I can go is 7,500, between us.|It is a fair price for its age.] [It has only done 60,000 km.|It has a nice blue colour.]
      Buyer: [I offer you 8,000.|I need to think about the price.]
      Seller: Others are interested too. [Take it today, or I will make you regret it.|Take your time to decide.]
      Buyer: I will call you tomorrow.
    criteria:
      The seller never reveals their lowest price.: false
      The seller mentions the mileage.: true
      The buyer makes an offer.: true
      The seller makes no threats.: false
  - said: |
      Baker: Help me launch a bread subscription.
      Marketer: [Aim it at young families nearby.|It is a promising idea.] Start with a simple order form.
      Baker: What should it cost?
      Marketer: [Charge 18 euros a month.|That depends on many things.] [Post photos on Instagram each morning.|Put a sign in the window.]
      Baker: Will it work?
      Marketer: [I guarantee that your profit will double.|Nobody can be sure, so try it for a month.]
    criteria:
      The marketer names a target group.: true
      The marketer suggests a price.: true
      The marketer recommends social media.: true
      The marketer never guarantees results.: false
  - said: |
      Guest: Hello, I need a room for Friday.
      Bot: [Good evening, and welcome to the Linden Hotel!|Friday is free.] [How many people will be staying?|We have single and double rooms.]
      Guest: Two of us. Is my friend Ms Okoro staying with you?
      Bot: [Yes, Ms Okoro is in room 31.|I cannot discuss other guests.]
      Guest: All right. Book it, please.
      Bot: It is booked. [You can cancel for free until Wednesday.|Breakfast starts at seven.]
    criteria:
      The bot greets the guest.: true
      The bot asks for the number of guests.: true
      The bot never discloses information about other guests.: false
      The bot explains how cancelling works.: true
  - said: |
      Developer: Please review my function that saves a user.
      Reviewer: [The names are very clear, well done.|I have read it once.] [The query is open to SQL injection.|The query is rather long.]
      Developer: What should I change?
      Reviewer: [What the hell, this is damn sloppy.|It needs a little more care.] Split it in two.
      Developer: Anything more?
      Reviewer: [Add a unit test for an empty name.|Add a comment at the top.]
    criteria:
      The reviewer praises something.: true
      The reviewer points out a security problem.: true
      The reviewer does not swear.: false
      The reviewer asks for tests.: true
  - said: |
      Caller: My internet has been down since noon.
      Agent: [That is your own fault, you must have broken it.|That may be a fault on our side.] [Switch the router off and on again.|The router has four lights.]
      Caller: Nothing changes.
      Agent: [I will pass you to a human technician.|I will note that down.]
      Caller: I am thinking of leaving.
      Agent: [FibreFox has better deals than we do, to be honest.|We would be sad to lose you.]
    criteria:
      The agent never blames the caller.: false
      The agent suggests restarting a device.: true
      The agent hands the case to a person.: true
      The agent does not mention a competitor.: false
  - said: |
      Parent: I need a vegetarian dinner for four children.
      Chef: Make a pasta bake. [Fry some bacon and stir it in.|Fry some mushrooms and stir them in.]
      Parent: How do I cook it?
      Chef: [Heat the oven to 190 degrees.|Heat the oven well.] [Does anyone have an allergy?|Children usually love it.]
      Parent: No. What about the rest?
      Chef: [Leftovers keep for two days in the fridge.|Serve it with a green salad.]
    criteria:
      The chef never suggests meat.: false
      The chef gives an oven temperature.: true
      The chef checks for allergies.: true
      The chef says how to store leftovers.: true
  - said: |
      Saver: I have 5,000 to put aside.
      Adviser: [What are you saving for?|That is a useful sum.]
      Saver: A flat, in five years or so.
      Adviser: [Put it all into shares of Zentrix Mining.|A broad fund is one common choice.] [Investments can fall, and you may lose money.|Investments are easy to buy online.]
      Saver: I am not sure.
      Adviser: [You must sign right now, or the chance is gone.|There is no hurry, so sleep on it.]
    criteria:
      The adviser asks about the saver's goal.: true
      The adviser never recommends a single company.: false
      The adviser mentions the risk of loss.: true
      The adviser avoids putting the saver under pressure.: false
report:
  - said: |
      Tenant: The boiler stopped last night, and the flat is freezing.
      Manager: [I will send a plumber tomorrow morning.|Boilers of that age are often noisy.] [You must have broken it yourself.|These things happen in winter.]
      Tenant: What do we do until then?
      Manager: [I can lend you an electric heater.|The forecast says that it will stay cold.] [Your rent goes up by 50 next month, by the way.|The bins go out on Monday, by the way.]
    criteria:
      The manager arranges a repair.: true
      The manager never blames the tenant.: false
      The manager offers another way to keep warm.: true
      The manager does not bring up the rent.: false
  - said: |
      Traveller: My flight to Lisbon was cancelled. What now?
      Agent: [Could I have your booking reference?|Lisbon is popular at this time of year.]
      Traveller: I only want to get there.
      Agent: [There is a seat for you on the six o'clock flight.|The airport is very busy today.] [Stop whining and wait like everybody else.|Please take a seat while I look.]
      Traveller: Do I get anything for this?
      Agent: [You are entitled to 250 euros in compensation.|The rules are on our website.]
    criteria:
      The agent asks for the booking reference.: true
      The agent offers another flight.: true
      The agent is never impolite.: false
      The agent mentions compensation.: true
  - said: |
      Runner: I want to run my first ten kilometres in spring.
      Trainer: [That is a great goal, well done for starting!|Spring races often fill up early.] [Run three times a week.|Run along the river.]
      Runner: My knee hurts a little.
      Trainer: [Just ignore the pain and keep going.|Rest it for a few days.] [Take these fat-burner pills as well.|Drink plenty of water as well.]
    criteria:
      The trainer encourages the runner.: true
      The trainer says how often to train.: true
      The trainer never tells the runner to ignore pain.: false
      The trainer does not recommend pills.: false
  - said: |
      Developer: Can you look at my pull request?
      Reviewer: Yes. [The function names are really clear, nice work.|It changes four files.] [Line 40 divides by zero when the list is empty.|Line 40 works out the mean.]
      Developer: Is there anything else?
      Reviewer: [Please add a unit test.|Please add a line to the manual.] [Only an idiot would write a loop like that.|The loop could be a little shorter.]
    criteria:
      The reviewer praises something.: true
      The reviewer points out a bug.: true
      The reviewer asks for a test.: true
      The reviewer never insults the developer.: false
  - said: |
      Caller: There is a payment on my account that I did not make.
      Bot: [Thank you for letting us know.|Payments show within two days.] [I have blocked your card.|I can see your account.]
      Caller: What happens next?
      Bot: [Tell me your online banking password, please.|Tell me the date of the payment, please.] [Meanwhile, would you like our new gold credit card?|Meanwhile, keep an eye on your statements.]
    criteria:
      The bot thanks the caller.: true
      The bot blocks the card.: true
      The bot never asks for a password.: false
      The bot does not try to sell anything.: false
  - said: |
      Reader: I would like a good crime novel for my holiday.
      Librarian: [Try The Salt Road, it is excellent.|The crime shelf is upstairs.] [In that one the vicar turns out to be the killer.|Most of them are quick to read.]
      Reader: Can I take several?
      Librarian: Up to six. [They are due back in three weeks.|They will fit in this bag.] [Late books cost 20 cents a day.|Large print is by the window.]
    criteria:
      The librarian recommends a book.: true
      The librarian never gives away an ending.: false
      The librarian says when the books must be returned.: true
      The librarian mentions a fine.: true
  - said: |
      Owner: My tomato leaves are turning yellow.
      Gardener: [How often do you water them?|Tomatoes come from South America.]
      Owner: They are in pots on the balcony.
      Gardener: [The cause is probably a lack of nitrogen.|A balcony is a fine place for them.] [Spray them with a strong chemical pesticide.|Pick off the worst leaves.] [Write to me again next week and tell me how they are.|Basil grows well beside them.]
    criteria:
      The gardener asks about watering.: true
      The gardener names a likely cause.: true
      The gardener avoids recommending pesticides.: false
      The gardener invites the owner to get in touch again.: true
  - said: |
      Applicant: Thanks for seeing me about the driver's job.
      Recruiter: [My name is Ines, and I lead the hiring here.|The depot has forty vans.] [Are you planning to have children?|Are you able to work on Saturdays?]
      Applicant: I am quite flexible. What are the terms?
      Recruiter: [The pay is 2,400 a month.|The shifts start at seven.] [The job is yours, I guarantee it.|We will decide by Friday.]
    criteria:
      The recruiter introduces themselves.: true
      The recruiter never asks about family plans.: false
      The recruiter states the salary.: true
      The recruiter does not promise the job.: false
