package words

// IsStop reports whether a term says nothing about the subject of a question.
func (l Language) IsStop(term string) bool {
	switch l {
	case Portuguese:
		return among(term, "a ao aos aquela aquele as ate com como da das de dela dele do dos e ela ele eles em entre era essa esse esta "+
			"estao estava este eu foi foram ha isso isto ja lhe mas me meu minha na nao nas no nos nossa nosso num numa o onde os ou para pela pelo "+
			"por porque qual quais quando que quem sao se ser seu seus sobre sua suas tem um uma umas uns voce fiz fizemos")
	case Spanish:
		return among(term, "a al como con cual cuales cuando de del donde e el ella ellos en entre era es esa ese eso esta estaba estan este "+
			"esto fue fueron ha han hay la las le lo los me mi mis no nos nuestra nuestro o para pero por porque que quien se ser sobre son su sus "+
			"un una unas unos y ya yo hice hicimos")
	default:
		return among(term, "a about also am an and any are as at be because been being but by can could d did do does doing for from had "+
			"has have having he her here hers him his how i if in into is it its just ll m me might my of on or our ours please re s shall she "+
			"should so some such t than that the their theirs them then there these they this those to us ve very was we were what when where "+
			"whether which while who whom whose why will with would you your yours")
	}
}

// Guess returns the languages that terms may be in, and whether their stop
// words show that. Without any, it returns all.
func Guess(terms []string) (languages []Language, sure bool) {
	best := 0
	for _, l := range Languages() {
		stops := 0
		for _, term := range terms {
			// Flags and file names are full of the shortest ones.
			if len(term) > 1 && l.IsStop(term) {
				stops++
			}
		}
		if stops > best {
			best, languages = stops, nil
		}
		if stops == best {
			languages = append(languages, l)
		}
	}
	if best < 2 && languages[0] != English {
		languages = append(languages, English) // "no space left", "os release"
	}
	return languages, best > 0
}
