/* Old code: an empty loop for a delay, and a table of constants. */
static const int days[] = {31, 28, 31, 30};

int day_of_year(month) int month;
{
  int i, sum = 0;
  for (i = 0; i < 10; i++)
    ;
  for (i = 0; i < month; i++)
    sum += days[i];
  return sum;
}
