"""A zero-shot vocabulary: things that videos show, and where.

Vague phrases such as "a fight" or "on the ground" fit too many pictures, and are left out.
"""


def _listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in text.split(","))


PEOPLE = _listed("""
a man, a woman, a boy, a girl, a baby, a child, children, two men, two women,
a man and a woman, a family, a group of people, a crowd, an audience, a bride and groom, a soldier,
a police officer, a firefighter, a doctor, a scientist, a teacher, students, a chef, a farmer,
a worker, a pilot, an astronaut, a priest, a politician, a news presenter, a reporter, a singer,
a band, an orchestra, a choir, a guitarist, a pianist, a drummer, a dancer, a clown, a cowboy,
a knight, a superhero
""")

CREATURES = _listed("""
a dog, a puppy, a cat, a kitten, a rabbit, a squirrel, a mouse, a hamster, a chinchilla, a horse,
a cow, cattle, a sheep, a goat, a pig, a chicken, a duck, a swan, a bird, an eagle, an owl, a parrot,
a penguin, a bear, a polar bear, a panda, a fox, a wolf, a deer, a lion, a tiger, a leopard,
an elephant, a giraffe, a zebra, a rhino, a hippo, a camel, antelopes, buffalo, a kangaroo, a monkey,
a gorilla, a bat, a snake, a lizard, a crocodile, a turtle, a frog, fish, a shark, a whale, a dolphin,
a seal, an octopus, a jellyfish, a crab, a butterfly, a bee, ants, an insect, a spider,

a robot, an alien, a dragon, a dinosaur
""")

EVENTS = _listed("""

an interview, a conversation, a speech, a lecture, a meeting, a talk show, a weather forecast,
a concert, a party, a wedding, a birthday party, a parade, a protest, a ceremony, a meal, a picnic,
a barbecue, cooking, shopping, dancing, a kiss, a hug, an explosion, a fire, fireworks,
a rocket launch, surgery, a make-up tutorial, a haircut, a fashion show, painting, sewing, woodworking,
gardening, cleaning, unboxing, an experiment, a card game, chess, a video game, a football match,
American football, rugby, basketball, baseball, tennis, table tennis, badminton, volleyball, golf,
cricket, ice hockey, boxing, wrestling, martial arts, gymnastics, yoga, a workout, running, hiking,
climbing, cycling, a car race, horse riding, skiing, snowboarding, ice skating, skateboarding, surfing,
swimming, scuba diving, sailing, kayaking, fishing, skydiving, paragliding, archery, camping
""")

THINGS = _listed("""
a face, hands,
a car, a taxi, a bus, a truck, a van, a tractor, a motorcycle, a bicycle, a train, a tram, an airplane,
a helicopter, a drone, a hot-air balloon, a rocket, a spaceship, a satellite, a boat, a ship,
a submarine, a tank, an excavator, a crane, traffic, an engine, machines,

a house, buildings, a skyline, a tower, a castle, a church, a temple, ruins, a bridge, a statue,
a fountain, a lighthouse, a windmill, a tent, a fence, a gate, a door, a window, stairs, a sign,
a flag, a clock, a traffic light, a fire hydrant, a parking meter, a bench,

trees, a tree trunk, branches, leaves, flowers, grass, mushrooms, a cactus, crops, rocks,
a hole in the ground, hills, mountains, a cliff, a volcano, a glacier, dunes, an island, a stream,
a waterfall, waves, coral, clouds, a sunset, a rainbow, a storm, rain, a flood, smoke, the moon, stars,
a planet, the Earth,

a laptop, a computer screen, a keyboard, a phone, a television, a remote control, a camera,
a microphone, a guitar, a piano, a book, a newspaper, a letter, a map, a chart, a diagram, a slide,
a spreadsheet, a web page, computer code, a whiteboard, a drawing, a photograph, neon lights, candles,
a Christmas tree, presents, balloons, toys, a teddy bear, a ball, a frisbee, a kite, a skateboard,
a surfboard, an umbrella, a suitcase, a bag, clothes, a tie, shoes, jewellery, a watch, money, tools,
scissors, a knife, a sword, a gun, a bow and arrow, a rope, wooden stakes, a table, a chair, a couch,
a bed, a sink, a toilet, an oven, a refrigerator, a vase, a bottle, a cup, a brain, a skeleton, cells,

fruit, an apple, a banana, oranges, vegetables, broccoli, carrots, a salad, soup, pasta, rice, meat,
eggs, bread, a sandwich, a burger, a hot dog, a pizza, sushi, a cake, donuts, ice cream, coffee, wine,
drinks
""")

SCENERY = _listed("trees, branches, leaves, flowers, crops, rocks, hills, dunes, waves, clouds, ruins")
"""The things that a subject is among."""

SUBJECTS = PEOPLE + CREATURES + EVENTS + THINGS

PLACES = _listed("""
in a living room, in a kitchen, in a bedroom, in a bathroom, in a dark room, in a corridor,
in a garage, in a workshop, in an office, in a classroom, in a library, in a laboratory,
in a control room, in a hospital, in a factory, in a warehouse, in a shop, in a restaurant, in a bar,
in a gym, in a museum, in a church, in a hall, in a courtroom, in a prison, in a studio, on a stage,
at a table, on a screen, in a car, on a train, on a plane, on a boat, in a spaceship,

in a city, in a futuristic city, in a village, on a street, on a road, on a bridge, by a canal,
in a square, at a market, on a rooftop, in a tunnel, at a station, at an airport, in a harbour,
on a building site, in a car park, in a stadium, on a football pitch, on a sports court,
on a race track, in a boxing ring, in a pool, at a playground, at a fair, at a zoo, in a cemetery,
in front of a house,

in a garden, in a park, on a farm, in a field, in a meadow, in the grass, in a forest, in a jungle,
under a tree, in a tree, on a branch, on a hillside, in the mountains, in a canyon, in a cave,
in a desert, on the savanna, in the snow, on the ice, on a beach, on the coast, at sea, underwater,
on a lake, by a river, in the sky, in space, at night, in the fog
""")


PROMPTS = (*(f"a picture of {s}" for s in SUBJECTS), *(f"a scene {place}" for place in PLACES))

ACTIONS = {
    "a person": _listed("""
    talking to the camera, giving a speech, posing for a photo, walking, running, jumping, climbing,
    swimming, dancing, singing, cooking, eating, sitting at a table, working with tools, driving,
    reading, writing, sleeping
    """),
    "an animal": _listed("""
    running, walking, jumping, climbing, flying, swimming, eating, playing, sitting, lying down,
    sleeping, being groomed
    """),
}
