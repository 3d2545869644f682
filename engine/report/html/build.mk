# The assembler embeds these, unseen by the compiler's dependency files.
$(BUILD)/engine/report/html/html.o: $(wildcard engine/report/html/*.js engine/report/html/*.css)
