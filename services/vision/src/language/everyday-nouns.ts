/**
 * What else a thing might be. A phrase is believed only as far as it fits a box better than these do.
 * They also name candidates, carry Chinese over to OWL-ViT, and mend typos. A noun need not be here to be found.
 */
export const EVERYDAY_NOUNS: string[] = `
mug, cup, paper cup, drinking glass, wine glass, bowl, plate, saucer, tray, fork, spoon, knife, chopsticks, spatula,
ladle, whisk, tongs, peeler, grater, rolling pin, cutting board, colander, funnel, frying pan, cooking pot, lid, kettle,
teapot, jug, thermos, water bottle, bottle, wine bottle, bottle cap, jar, tin can, soda can, milk carton, juice box,
lunch box, plastic container, salt shaker, can opener, oven glove, napkin, paper towel roll, straw, coaster, toaster,
blender, microwave, oven, stove, refrigerator, coffee maker, rice cooker, dishwasher, sink, faucet, dish rack,
apple, banana, orange, lemon, lime, pear, peach, plum, grapes, strawberry, mango, pineapple, watermelon, avocado,
tomato, potato, onion, garlic, carrot, cucumber, bell pepper, chili pepper, eggplant, corn, broccoli, cabbage, pumpkin,
mushroom, egg, bread, sandwich, pizza, cake, cookie, donut, cheese, meat, sushi, chocolate bar, candy, bag of chips,
snack packet, cereal box, cracker box, tea box, instant noodles, ketchup bottle, mustard bottle, sauce bottle, yogurt,
hammer, screwdriver, wrench, pliers, power drill, saw, clamp, tape measure, utility knife, hex key, spirit level, screw,
bolt, nail, gear, pipe, paintbrush, glue bottle, glue gun, roll of tape, toolbox, flashlight, padlock, rope, ladder,
shovel, safety goggles, glove, helmet, multimeter, circuit board, metal part, piece of wood,
pen, pencil, marker, crayon, eraser, ruler, scissors, stapler, hole punch, tape dispenser, glue stick, binder clip,
sticky notes, notebook, book, magazine, newspaper, folder, envelope, sheet of paper, card, calculator, pen holder,
pencil case, clipboard, calendar, whiteboard, globe, label,
laptop, computer monitor, keyboard, computer mouse, mouse pad, desktop computer, tablet, mobile phone, telephone,
television, remote control, game controller, headphones, earbuds, speaker, microphone, camera, webcam, tripod, printer,
router, charger, cable, power strip, plug, wall socket, light switch, battery, usb stick, light bulb, lamp, fan, heater,
clock, wristwatch, robot arm, robot, drone, vacuum cleaner, iron, hair dryer, washing machine,
toothbrush, toothpaste, soap, soap dispenser, shampoo bottle, spray bottle, spray can, detergent bottle, lotion tube,
comb, hairbrush, razor, lipstick, pill bottle, medicine box, face mask, tissue box, toilet paper, wet wipes, towel,
cloth, sponge, scrub brush, broom, dustpan, mop, bucket, trash can, basket, storage bin, clothes hanger, clothes peg,
toilet, bathtub, mirror,
shoe, slipper, boot, sock, shirt, jacket, trousers, hat, cap, scarf, belt, eyeglasses, sunglasses, ring, necklace,
wallet, keys, coin, lighter, umbrella, backpack, handbag, suitcase, plastic bag, paper bag, cardboard box, box,
toy block, wooden block, cube, cylinder, cone, lego brick, rubik's cube, dice, ball, tennis ball, football, basketball,
baseball, golf ball, teddy bear, stuffed toy, doll, toy figure, toy animal, toy dinosaur, rubber duck, toy car,
toy airplane, toy gun, playing cards, balloon, racket, dumbbell, skateboard, bicycle, guitar, piano,
chair, office chair, stool, sofa, bench, bed, pillow, blanket, table, desk, shelf, cabinet, drawer, door, handle, knob,
button, wheel, window, curtain, rug, stairs, radiator, picture frame, poster, sign, vase, flower, potted plant,
flower pot, watering can, candle, statue, fire extinguisher, cart, floor, wall, countertop, tablecloth,
person, hand, cat, dog, bird, car, tree`
  .split(",")
  .map((noun) => noun.trim());

/** Those of them that are the room itself, and so are no "thing". */
export const ROOM_NOUNS = new Map<string, "floor" | "raised" | "wall">([
  ...["floor", "rug"].map((noun) => [noun, "floor"] as const),
  ...["table", "desk", "shelf", "countertop", "tablecloth"].map((noun) => [noun, "raised"] as const),
  ...["wall", "window", "curtain", "door", "stairs"].map((noun) => [noun, "wall"] as const),
]);
