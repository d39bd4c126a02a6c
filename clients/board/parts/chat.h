/* What has been said in a game since it was opened, and a place to type. It emits "say" (const char
 * *). */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

#define BOARD_TYPE_CHAT (board_chat_get_type())
G_DECLARE_FINAL_TYPE(BoardChat, board_chat, BOARD, CHAT, GtkBox)

void board_chat_clear(BoardChat *self);
void board_chat_add(BoardChat *self, const char *speaker, const char *text);
void board_chat_let_speak(BoardChat *self, bool may_speak);
