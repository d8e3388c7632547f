# The recorded run of sound_to_words on the picture book, on top of the laptop profile.
corpus: picture_book
pictures: [1500, 500, 500]
image_model: resnet18
width: 0.125
epochs: 6
batch_size: 40
size: 50
compared: [none]
amounts: [0]
