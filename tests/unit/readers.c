/* What each format's reader makes of a text. */
#include "archives.h"

#define GOMOKU "15x15,k=5"
#define NO_RESULT "The game stops with no result."
#define UNFINISHED "", "aborted", NO_RESULT
#define RENJU GOMOKU ",renju"
#define EXACT GOMOKU ",exact"
#define NOT_WHY "The side to move lost, and the file does not say why."
#define ILLEGAL "The last move was illegal, and is left off the board."
#define FOULED "The last move was a foul, and is left off the board."
#define RULES_OPEN "The file leaves the rules open: these are the first that fit."
#define VARIATIONS "It has variations: only the main line was taken."
#define PSQ "Piskvorky 15x15, 11:11, 0\n"
#define NAMES "a\nb\n-1\n"
#define PLAYOK "[Black \"a\"]\n[White \"b\"]\n[GameType \"61,15\"]\n\n"
#define SIX "b8 a1 c8 c1 d8 e1 f8 g1 g8 i1 e8"
#define UNNAMED "Black", "White"
#define FOUL ";B[hh];W[aa];B[ih];W[ca];B[ji];W[ea];B[jj];W[ga];B[jh]"

typedef struct {
  const char *rules, *x, *o, *moves, *winner, *reason, *detail;
} Game;

static const struct Reading {
  const char *name, *text;
  const char *rules; /* that the caller gives, or NULL */
  Game games[2];
} readings[] = {
    {"sgf-with-names-and-a-result",
     "(;SZ[15]PB[a]PW[b]RE[W+R];B[hh];W[ig])",
     NULL,
     {{GOMOKU, "a", "b", "h8 i7", "O", "resigned", ""}}},
    {"sgf-with-a-preamble-and-loose-spelling",
     "\xef\xbb\xbfMy games (old)\r\n\r\n( ;gm[1] sz[ 9 ]\r\n;b[HH] ;w[IG] )",
     NULL,
     {{"9x9,k=5", UNNAMED, "h8 i7", UNFINISHED}}},
    {"the-main-line-of-each-sgf-tree",
     "(;B[aa](;W[bb](;B[cc])(;B[dd]))(;W[ee]))(;B[ff]C[a \\] ) b])",
     NULL,
     {{GOMOKU, UNNAMED, "a1 b2 c3", "", "aborted",
       "It has variations: only the main line was taken. " NO_RESULT},
      {GOMOKU, UNNAMED, "f6", UNFINISHED}}},
    {"sgf-with-an-oblong-board-and-named-rules",
     "(;SZ[7:5]RU[Standard];B[ge])",
     NULL,
     {{"7x5,k=5,exact", UNNAMED, "g5", UNFINISHED}}},
    {"given-rules-on-the-file-s-board",
     "(;SZ[19];B[ss])",
     "renju",
     {{"19x19,k=5,renju", UNNAMED, "s19", UNFINISHED}}},
    {"a-last-move-that-is-a-foul-as-a-loss",
     "(;RU[4]RE[W+1]" FOUL ")",
     NULL,
     {{"15x15,k=5,renju", UNNAMED, "h8 a1 i8 c1 j9 e1 j10 g1", "O", "foul",
       "The last move was a foul, and is left off the board."}}},
    {"psq-with-names-that-look-like-numbers",
     "Piskvorky 20x15, 11:11, 1\n20,1,5\n1,15\n12,5\n7\n-1\n1,Renju",
     NULL,
     {{"20x15,k=5,renju", "7", "12,5", "t1 a15", "O", "adjudicated", NOT_WHY}}},
    {"two-psq-games-with-loose-spelling",
     "# notes\nPISKVORKY 15X15, 1:1, 0\r\n\r\n 8, 8, 0 \r\nann\r\nbo\r\n"
     "Piskvorky 9x9, 1:1, 0\n1,2,0",
     NULL,
     {{GOMOKU, "ann", "bo", "h8", UNFINISHED}, {"9x9,k=5", UNNAMED, "a2", UNFINISHED}}},
    {"the-first-name-as-x-if-psq-s-heading-ends-in-0",
     "Piskvorky 15x15, 11:11, 0\n8,8,0\nann\nbo\n-1",
     NULL,
     {{GOMOKU, "ann", "bo", "h8", UNFINISHED}}},
    {"the-second-name-as-x-if-psq-s-heading-ends-in-1",
     "Piskvorky 15x15, 11:11, 1\n8,8,0\nann\nbo\n-1",
     NULL,
     {{GOMOKU, "bo", "ann", "h8", UNFINISHED}}},
    {"a-json-array",
     "[{\"rules\":\"3\",\"moves\":\"a1 a2 b1 b2 c1\"},\n"
     "{\"rules\":\"connect4\",\"moves\":\"d\"}]",
     NULL,
     {{"3x3,k=3", UNNAMED, "a1 a2 b1 b2 c1", "X", "line", ""},
      {"7x6,k=4,gravity", UNNAMED, "d6", UNFINISHED}}},
    {"json-with-a-winner-and-no-status",
     "{\"rules\":\"3\",\"moves\":\"a1\",\"winner\":\"O\",\"reason\":\"time\"}",
     NULL,
     {{"3x3,k=3", UNNAMED, "a1", "O", "time", ""}}},
    {"json-with-a-time-that-has-a-point",
     "{\"rules\":\"3\",\"moves\":\"a1 b1\",\"times\":[1.0,2]}",
     NULL,
     {{"3x3,k=3", UNNAMED, "a1 b1", UNFINISHED}}},
    {"a-psq-verdict-of-0-as-a-draw",
     PSQ "8,8,5\n9,9,5\n" NAMES "0,Renju",
     NULL,
     {{RENJU, "a", "b", "h8 i9", "", "", ""}}},
    {"a-psq-verdict-as-a-win-for-the-last-mover",
     PSQ "8,8,5\n9,9,5\n" NAMES "1,Renju",
     NULL,
     {{RENJU, "a", "b", "h8 i9", "O", "adjudicated", NOT_WHY}}},
    {"a-psq-tournament-of-any-name",
     PSQ "8,8,5\n" NAMES "2,2025 Cup (final)",
     NULL,
     {{GOMOKU, "a", "b", "h8", "X", "adjudicated", NOT_WHY}}},
    {"a-psq-verdict-that-is-unknown-with-a-note",
     PSQ "8,8,5\n" NAMES "3,Renju",
     NULL,
     {{RENJU, "a", "b", "h8", "", "aborted", "The result 3 was not understood. " NO_RESULT}}},
    {"a-psq-move-to-a-taken-cell-as-a-loss",
     PSQ "8,8,5\n8,8,5\n" NAMES "2,Standard",
     NULL,
     {{EXACT, "a", "b", "h8", "X", "illegal-move", ILLEGAL}}},
    {"piskvork-s-status-for-time",
     PSQ "8,8,5\na\nb\n15",
     NULL,
     {{GOMOKU, "a", "b", "h8", "X", "time", ""}}},
    {"piskvork-s-status-for-an-error",
     PSQ "8,8,5\n9,9,5\na\nb\n-2",
     NULL,
     {{GOMOKU, "a", "b", "h8 i9", "O", "crash", ""}}},
    {"the-release-s-psq-of-a-full-board",
     "Piskvorky 5x1, 11:11, 0\n1,1\n2,1\n3,1\n4,1\n5,1\n" NAMES "1,Freestyle",
     NULL,
     {{"5x1,k=5", "a", "b", "a1 b1 c1 d1 e1", "", "board-full", ""}}},
    {"caro-that-goes-on-past-six-as-exact",
     PSQ "2,8\n1,1\n3,8\n3,1\n4,8\n5,1\n6,8\n7,1\n7,8\n9,1\n5,8\n11,1\n" NAMES "0,Caro",
     NULL,
     {{GOMOKU ",caro,exact", "a", "b", SIX " k1", "", "", RULES_OPEN}}},
    {"unsaid-rules-that-go-on-past-six-as-exact",
     SIX " k1",
     NULL,
     {{EXACT, UNNAMED, SIX " k1", "", "aborted", RULES_OPEN " " NO_RESULT}}},
    {"unsaid-rules-under-which-six-loses-as-renju",
     SIX " 0-1",
     NULL,
     {{RENJU, UNNAMED, "b8 a1 c8 c1 d8 e1 f8 g1 g8 i1", "O", "foul", RULES_OPEN " " FOULED}}},
    {"sgf-with-no-first-semicolon",
     "(\nGM[4]SZ[19]PB[a]\n;B[jj](;W[kk])(;W[ll]))",
     NULL,
     {{"19x19,k=5", "a", "White", "j10 k11", "", "aborted", VARIATIONS " " NO_RESULT}}},
    {"gomoku-quest-s-opening",
     "(;RE[B+];QPR[hh,ig,jj];QSLW[gi];B[gh])(;RE[W+];QPR[hh,ig,jj];QSLB[];W[aa])",
     NULL,
     {{GOMOKU, UNNAMED, "h8 i7 j10 g9 g8", "X", "resigned", ""},
      {GOMOKU, UNNAMED, "h8 i7 j10 a1", "O", "resigned", ""}}},
    {"orc-s-offers-and-rules",
     "(;5A[gg][hi]SW[no]GN[a-b(B) : Yamaguchi rule]RE[B+Draw];B[hh]LB[aa:x])",
     NULL,
     {{RENJU, UNNAMED, "h8", "", "", ""}}},
    {"an-unknown-property-with-cells-with-a-note",
     "(;RE[0]ZZ[12%]OPEN[hh,ig];B[aa])",
     NULL,
     {{GOMOKU, UNNAMED, "a1", "", "", "OPEN[hh,ig] may hold moves, and was skipped."}}},
    {"set-up-stones-by-turns",
     "(;RE[0]AB[hh][ii]AW[aa];W[bb])",
     NULL,
     {{GOMOKU, UNNAMED, "h8 a1 i9 b2", "", "",
       "Its set-up stones were played by turns, in the order that it lists them."}}},
    {"passes-at-the-end",
     "(;RE[0];B[hh];W[tt];B[])",
     NULL,
     {{GOMOKU, UNNAMED, "h8", "", "", "Its passes were left out."}}},
    {"an-sgf-move-to-a-taken-cell-as-the-claimed-loss",
     "(;RE[B+F];B[hh];W[hh])",
     NULL,
     {{GOMOKU, UNNAMED, "h8", "X", "illegal-move", ILLEGAL}}},
    {"the-move-after-a-stray-backslash",
     "(;RE[0];B[hh]C[能\\];W[gg])",
     NULL,
     {{GOMOKU, UNNAMED, "h8 g7", "", "",
       "A stray backslash was left out: its encoding may have been misread."}}},
    {"a-list-of-moves-on-each-line",
     "My games\n\nh8 i9 j10 # good\nH8,H9 1/2-1/2\n",
     NULL,
     {{GOMOKU, UNNAMED, "h8 i9 j10", UNFINISHED}, {GOMOKU, UNNAMED, "h8 h9", "", "", ""}}},
    {"numbered-moves-over-several-lines",
     "1. h8 i9\n\n2. j10 a1\n0-1\n1 a1\n2 b2\n",
     NULL,
     {{GOMOKU, UNNAMED, "h8 i9 j10 a1", "O", "resigned", ""},
      {GOMOKU, UNNAMED, "a1 b2", UNFINISHED}}},
    {"one-move-on-each-line",
     "h8\ni9\n\nj10\n",
     NULL,
     {{GOMOKU, UNNAMED, "h8 i9", UNFINISHED}, {GOMOKU, UNNAMED, "j10", UNFINISHED}}},
    {"one-move-on-each-line-with-a-comment-and-a-score",
     "h8\n# then\ni9\nj10 1-0",
     NULL,
     {{GOMOKU, UNNAMED, "h8 i9 j10", "X", "resigned", ""}}},
    {"moves-whose-comment-names-a-colour",
     "1. h8 i9 # black is better\ng7",
     NULL,
     {{GOMOKU, UNNAMED, "h8 i9", UNFINISHED}, {GOMOKU, UNNAMED, "g7", UNFINISHED}}},
    {"letters-that-run-together-on-a-wide-board",
     "Mine\nddhi\n19 1-0",
     "9x7,k=4,gravity",
     {{"9x7,k=4,gravity", UNNAMED, "d7 d6 h7 i7", UNFINISHED},
      {"9x7,k=4,gravity", UNNAMED, "a7 i7", "X", "resigned", ""}}},
    {"sgf-after-a-title-like-a-tag",
     "[Event \"x\"]\n(;RE[0]SZ[19]RU[Renju, standard,k=5])",
     NULL,
     {{"19x19,k=5,renju", UNNAMED, "", "", "", ""}}},
    {"katagomo-s-rules",
     "(;RE[0]RU[basicruleSTANDARDvcnruleNOVC])",
     NULL,
     {{EXACT, UNNAMED, "", "", "", ""}}},
    {"a-comment-that-quotes-sgf",
     "(;RE[0];B[hh]C[[好\\];W[aa\\] is bad])",
     NULL,
     {{GOMOKU, UNNAMED, "h8", "", "", ""}}},
    {"playok-with-a-game-of-no-moves",
     "[Black \"a\"]\n[Result \"1-0\"]\n\n[Black \"c\"]\n\n1. h8",
     NULL,
     {{GOMOKU, "a", "White", "", "X", "resigned", ""}, {GOMOKU, "c", "White", "h8", UNFINISHED}}},
    {"columns-as-connect-four",
     "4453\n",
     NULL,
     {{"7x6,k=4,gravity", UNNAMED, "d6 d5 e6 c6", "", "aborted",
       "Its moves are columns, so it was taken as connect four. " NO_RESULT}}},
    {"columns-on-each-line",
     "445\n123\n",
     "connect4",
     {{"7x6,k=4,gravity", UNNAMED, "d6 d5 e6", UNFINISHED},
      {"7x6,k=4,gravity", UNNAMED, "a6 b6 c6", UNFINISHED}}},
    {"columns-under-the-given-rules",
     "1 2 2\n",
     "4x4,k=3,gravity",
     {{"4x4,k=3,gravity", UNNAMED, "a4 b4 b3", UNFINISHED}}},
    {"playok-where-the-second-seat-stays-white",
     PLAYOK "1. h8 i9 2. j8 white 3. -- i8 4. g8 1-0",
     NULL,
     {{EXACT, "a", "b", "h8 i9 j8 i8 g8", "X", "resigned", ""}}},
    {"playok-where-the-second-seat-takes-black",
     PLAYOK "1. h8 i9 2. j8 black\n3. i8 g8 1-0",
     NULL,
     {{EXACT, "b", "a", "h8 i9 j8 i8 g8", "O", "resigned", ""}}},
    {"two-playok-games-and-a-title",
     "Mine\n" PLAYOK "1. h8 {so} 1/2-1/2\n\n[Black \"c\"][GameType \"61,19\"]\n1.s19",
     NULL,
     {{EXACT, "a", "b", "h8", "", "", ""}, {"19x19,k=5,exact", "c", "White", "s19", UNFINISHED}}},
    {"playok-s-moves-alone",
     "1. h8 i9 2. j8 white 3. -- i8 0-1",
     NULL,
     {{EXACT, UNNAMED, "h8 i9 j8 i8", "O", "resigned", ""}}},
    {"rif-with-its-tables",
     "<?xml version='1.0'?><!-- <game id='0'> --><database><rules>\n"
     "<rule id='1' category='1'><info>a &gt; b</info></rule><rule id='2' category='3'/></rules>\n"
     "<players><player id='1' name='Ann' surname='L&amp;e'/><player id='2' name='Bo' surname=''/>\n"
     "<player id='3' name='Bo'/></players><games>\n"
     "<game rule='1' black='1' white='2' bresult='0' swap='R'>\n<move>h8 "
     "i9</move><info>j10</info></game>\n"
     "<game rule='2' black='3' white='4' bresult='0.5'><move/></game></games></database>",
     NULL,
     {{RENJU, "Ann L&e", "Bo", "h8 i9", "O", "resigned", ""},
      {EXACT, "Bo (3)", "Player 4", "", "", "", ""}}},
    {"rif-with-no-tables",
     "<games><game id=\"1\" rule=\"1\" bresult=\"1\"><move>h8</move></game></games>",
     NULL,
     {{RENJU, UNNAMED, "h8", "X", "resigned", ""}}},
};

static void test_reads(const void *data)
{
  const struct Reading *row = data;
  unsigned n_games = row->games[1].rules != NULL ? 2 : 1;
  g_autoptr(OxoCollection) games = read_games(row->text, row->rules, n_games);

  for (unsigned i = 0; games != NULL && i < n_games; i++) {
    const OxoRecord *record = &g_array_index(games->records, OxoRecord, i);
    g_autofree char *moves = oxo_moves_format(record->rules, record->moves, record->n_moves);
    const Game *wanted = &row->games[i];

    g_assert_cmpstr(record->rules_name, ==, wanted->rules);
    g_assert_cmpstr(record->x, ==, wanted->x);
    g_assert_cmpstr(record->o, ==, wanted->o);
    g_assert_cmpstr(moves, ==, wanted->moves);
    g_assert_cmpstr(oxo_mark_name(record->winner), ==, wanted->winner);
    g_assert_cmpstr(oxo_reason_name(record->reason), ==, wanted->reason);
    g_assert_cmpstr(record->detail, ==, wanted->detail);
  }
}

static const struct Refusal {
  const char *name, *text, *rules, *message;
} refusals[] = {
    {"a-taken-cell", "(;SZ[15]\n;B[hh]\n;W[hh])", NULL,
     "Line 3: Move 2: h8 (row 7, column 7) is taken by X: choose an empty cell"},
    {"a-move-out-of-turn", "(;B[hh]\n;B[ii])", NULL, "Line 2: Move 2 is B's, and it is W's turn"},
    {"an-sgf-move-off-the-board", "(;SZ[9];B[zz])", NULL, "Line 1: Move 1 is off the 9x9 board"},
    {"stones-that-are-set-up", "(;AB[aa][bb])", NULL,
     "Line 1: AB sets up stones that the sides could not have played by turns, from the start"},
    {"a-value-that-is-cut-short", "(;B[hh]\n;W[", NULL,
     "Line 2: The value that starts here has no closing ]"},
    {"unknown-rules", "(;RU[Japanese];B[hh])", NULL,
     "Line 1: The rules 'Japanese' are unknown: give the rules to use"},
    {"long-unknown-rules-cut-between-characters",
     "(;RU[a五子棋五子棋五子棋五子棋五子棋五子棋五子棋])", NULL,
     "Line 1: The rules 'a五子棋五子棋五子棋五子棋五子棋五子棋五…' are unknown: "
     "give the rules to use"},
    {"given-rules-of-another-size", "(;SZ[19];B[hh])", GOMOKU,
     "Line 1: The board is 19x19, and the rules '15x15,k=5' do not fit it"},
    {"a-move-after-a-foul", "(;RU[renju]" FOUL ";W[oo])", NULL,
     "Line 1: Under 15x15,k=5,renju the game is over after move 9, yet it goes on: "
     "give its true rules"},
    {"stray-text-in-sgf", "(;B[hh]?!\n;W[aa])", NULL, "Line 1: '?!…' does not belong in SGF"},
    {"stray-text-in-psq", "Piskvorky 15x15, 1:1, 0\n8,8,0\noops\n9,9,0\n7,7,0", NULL,
     "Line 3: 'oops' is not a move: write column,row,milliseconds"},
    {"a-psq-move-off-the-board", "Piskvorky 15x15, 1:1, 0\n0,8,0", NULL,
     "Line 2: Move 1 is off the 15x15 board"},
    {"a-json-value-of-the-wrong-type",
     "{\"rules\":\"3\",\"moves\":\"\"}\n{\"rules\":3,\"moves\":\"\"}", NULL,
     "Line 2: 'rules' must be a string"},
    {"a-false-result",
     "{\"rules\":\"3\",\"moves\":\"a1 a2 b1 b2 c1\",\"status\":\"won\",\"winner\":\"O\"}", NULL,
     "Line 1: The result that is given is not that of the moves under 3x3,k=3: "
     "give the true rules"},
    {"text-in-no-format", "hello", NULL,
     "Line 1: This is not SGF, PSQ, RIF, PlayOK's text, a list of moves or oxod's JSON"},
    {"a-move-after-a-taken-cell", PSQ "8,8\n8,8\n9,9\n" NAMES "1,Renju", NULL,
     "Line 3: Move 2: h8 (row 7, column 7) is taken by X: choose an empty cell"},
    {"a-taken-cell-whose-player-is-said-to-win", "(;RE[W+];B[hh]\n;W[hh])", NULL,
     "Line 2: Move 2: h8 (row 7, column 7) is taken by X: choose an empty cell"},
    {"rif-that-is-cut-short", "<database>\n<game/>\n", NULL, "Line 3: The file is cut short"},
    {"a-game-with-a-label", "Game 1: h8 i9\nh8", NULL,
     "Line 1: Move 1: 'Game' is no cell: write its column's letter and its row from 1, as in b3"},
    {"one-pass", "(;B[hh];W[tt];B[aa])", NULL,
     "Line 1: Move 2 is B's, and it is W's turn: these games have no pass"},
    {"a-game-that-no-rules-fit", "a1 a2 b1 b2 c1 c2 d1 d2 e1 e2", NULL,
     "Line 1: Under 15x15,k=5 the game is over after move 9, yet it goes on: give its true rules"},
    {"a-word-among-moves", "h8 i9\nh8 oops", NULL,
     "Line 2: Move 2: 'oops' is no cell: write its column's letter and its row from 1, as in b3"},
    {"missing-turns-in-playok", PLAYOK "1. h8 i9\n3. j8", NULL,
     "Line 6: '3.' stands where 2. is due: some moves are missing"},
    {"two-results-in-playok", "[Result \"0-1\"]\n" PLAYOK "1. h8 1-0", NULL,
     "Line 6: The result is given as 0-1, and as 1-0"},
    {"another-of-playok-s-games", "[GameType \"20\"]\n1. 32-28", NULL,
     "Line 2: GameType 20 is not PlayOK's gomoku, which is 61: give the rules to use"},
    {"pgn-for-ratings", "[White \"a\"]\n[Black \"b\"]\n\n1. d4 d5 1-0", NULL,
     "Line 4: This is PGN for chess or for a rating program, and has no game to import"},
    {"a-rif-game-with-a-false-result",
     "<database>\n<game rule='11' bresult='0'><move>a1 a2 b1 b2 c1 c2 d1 d2 e1</move></game>", NULL,
     "Line 2: The result that is given is not that of the moves under 15x15,k=5,exact: give the "
     "true rules"},
    {"empty-text", " \r\n", NULL, "Line 1: This is empty"},
};

static void test_names_the_line_of(const void *data)
{
  const struct Refusal *row = data;
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoCollection) games =
      oxo_collection_read(row->text, OXO_FORMAT_ANY, row->rules, &error);

  g_assert_null(games);
  assert_refusal(error, OXO_ERROR_INVALID_ARGS, row->message);
}

static const struct Nesting {
  const char *name, *start, *bracket;
} nestings[] = {{"sgf", "(;", "("}, {"json", "{\"a\":", "["}, {"rif", "<game >", "<a>"}};

static void test_deep_nesting_is_refused(const void *data)
{
  const struct Nesting *row = data;
  g_autoptr(GString) text = g_string_new(row->start);
  g_autoptr(GError) error = NULL;

  for (int i = 0; i < 500000; i++)
    g_string_append(text, row->bracket);
  g_assert_null(oxo_collection_read(text->str, OXO_FORMAT_ANY, NULL, &error));
  g_assert_error(error, OXO_ERROR, OXO_ERROR_LIMIT_EXCEEDED);
}

static const struct Spelling {
  const char *name, *properties, *status, *winner, *reason, *detail;
} spellings[] = {
    {"a-bare-letter", "RE[B]", "won", "X", "resigned", ""},
    {"a-bare-colour", "RE[white]", "won", "O", "resigned", ""},
    {"a-margin", "RE[W+5.5]", "won", "O", "resigned", ""},
    {"a-letter-for-time", "RE[b+t]", "won", "X", "time", ""},
    {"a-word-for-time", "RE[W+Timeup]", "won", "O", "time", ""},
    {"a-forfeit", "RE[W+Forfeit]", "won", "O", "illegal-move", ""},
    {"a-foul", "RE[W+Foul]", "won", "O", "foul", ""},
    {"a-five", "RE[B+Five]", "won", "X", "resigned", ""},
    {"a-sentence-on-the-winner", "RE[Black wins on time]", "won", "X", "time", ""},
    {"a-sentence-on-the-loser", "RE[Black resigned]", "won", "O", "resigned", ""},
    {"a-score", "RE[0-1]", "won", "O", "resigned", ""},
    {"chinese", "RE[黑胜]", "won", "X", "resigned", ""},
    {"a-drawn-score", "RE[½-½]", "draw", "", "", ""},
    {"a-reason-with-draw-in-it", "RE[W+Withdrawal]", "won", "O", "resigned",
     "The reason 'Withdrawal' was not understood."},
    {"a-sentence-that-starts-with-the-loser", "RE[Black timed out, White wins]", "won", "O", "time",
     ""},
    {"jigo", "RE[Jigo]", "draw", "", "", ""},
    {"void", "RE[Void]", "aborted", "", "aborted", ""},
    {"cli-foul", "RE[W+1]TE[Black play forbidden move - double three]", "won", "O", "foul", ""},
    {"cli-time", "RE[B+1]TE[Black win by time forfeit]", "won", "X", "time", ""},
    {"cli-crash", "RE[W+1]TE[White win by opponent crash]", "won", "O", "crash", ""},
    {"cli-illegal", "RE[W+1]TE[White win by opponent illegal move]", "won", "O", "illegal-move",
     ""},
    {"cli-adjudicated-win", "RE[B+1]TE[Black win by adjudication]", "won", "X", "adjudicated", ""},
    {"cli-adjudicated-draw", "RE[0]TE[Draw by adjudication]", "draw", "", "adjudicated", ""},
    {"cli-unterminated", "RE[*]TE[Unterminated]", "aborted", "", "aborted", NO_RESULT},
    {"an-unknown-result", "RE[Ann]", "aborted", "", "aborted",
     "The result 'Ann' was not understood. " NO_RESULT},
    {"an-unknown-reason", "RE[B+Luck]", "won", "X", "resigned",
     "The reason 'Luck' was not understood."},
};

static void test_result(const void *data)
{
  const struct Spelling *row = data;
  g_autofree char *text = g_strdup_printf("(;%s;B[hh];W[ig])", row->properties);
  g_autoptr(OxoCollection) games = read_games(text, NULL, 1);
  const OxoRecord *record;

  if (games == NULL)
    return;
  record = &g_array_index(games->records, OxoRecord, 0);
  g_assert_cmpstr(oxo_status_name(record->status), ==, row->status);
  g_assert_cmpstr(oxo_mark_name(record->winner), ==, row->winner);
  g_assert_cmpstr(oxo_reason_name(record->reason), ==, row->reason);
  g_assert_cmpstr(record->detail, ==, row->detail);
}

static const struct Dating {
  const char *name, *text;
  const char *day; /* NULL if it is not understood */
} datings[] = {
    {"iso", "(;DT[2024-03-05]RE[0])", "2024-03-05"},
    {"compact", "(;DT[20240305]RE[0])", "2024-03-05"},
    {"with-a-time", "(;DT[2024.03.05 23:59:01]RE[0])", "2024-03-05"},
    {"chinese", "(;DT[2024年03月05日]RE[0])", "2024-03-05"},
    {"a-year-alone", "(;DT[2024]RE[0])", "2024-01-01"},
    {"day-first-with-dots", "(;DT[5.3.2024]RE[0])", "2024-03-05"},
    {"month-first", "(;DT[3/25/2024]RE[0])", "2024-03-25"},
    {"either-way-round", "(;DT[3/5/2024]RE[0])", NULL},
    {"a-month-in-letters", "(;DT[2024-Mar-05]RE[0])", NULL},
    {"no-such-day", "(;DT[2024-02-31]RE[0])", NULL},
    {"playok", "[Date \"2024.03.05\"]\n" PLAYOK "1. h8 1-0", "2024-03-05"},
    {"rif",
     "<database><tournament id='1' year='2024' start='2024-03-05'/><game tournament='1' "
     "bresult='1'/></database>",
     "2024-03-05"},
};

static void test_date(const void *data)
{
  const struct Dating *row = data;
  g_autoptr(OxoCollection) games = read_games(row->text, NULL, 1);
  g_autoptr(GDateTime) started = NULL;
  g_autofree char *day = NULL;
  const OxoRecord *record;

  if (games == NULL)
    return;
  record = &g_array_index(games->records, OxoRecord, 0);
  started = g_date_time_new_from_unix_local(record->started / G_USEC_PER_SEC);
  day = g_date_time_format(started, "%F");
  if (row->day != NULL)
    g_assert_cmpstr(day, ==, row->day);
  g_assert_cmpint(g_str_has_suffix(record->detail, "' was not understood."), ==, row->day == NULL);
}

static void test_playok_s_choice_is_kept(void)
{
  g_autoptr(OxoCollection) games =
      read_games(PLAYOK "1. h8 i9 2. j8 a1 3. a3 -- 4. white -- 5. a5 1-0", NULL, 1);
  const OxoRecord *record;

  if (games == NULL)
    return;
  record = &g_array_index(games->records, OxoRecord, 0);
  g_assert_cmpstr(record->choices, ==, "add-two take-o");
  g_assert_cmpstr(record->o, ==, "a");
  g_assert_cmpint(record->opener, ==, OXO_MARK_O);
  g_assert_cmpuint(record->opening, ==, 5);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/readers/reads", readings, test_reads);
  ADD_ROWS("/readers/names-the-line-of", refusals, test_names_the_line_of);
  ADD_ROWS("/readers/deep-nesting-is-refused", nestings, test_deep_nesting_is_refused);
  ADD_ROWS("/readers/result", spellings, test_result);
  ADD_ROWS("/readers/date", datings, test_date);
  g_test_add_func("/readers/playok-s-choice-is-kept", test_playok_s_choice_is_kept);
  return g_test_run();
}
